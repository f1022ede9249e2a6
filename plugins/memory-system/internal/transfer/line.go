package transfer

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/redact"
	"ganglion/kit/text/jsontext"
	"ganglion/kit/text/when"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const maxIDLength = 200

// scalar is a string that a spreadsheet or a script may have written as a number.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] == '-' || data[0] >= '0' && data[0] <= '9' {
		*s = scalar(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(s))
}

func (s scalar) trimmed() string { return strings.TrimSpace(string(s)) }

// importLine takes the plain fields, and the rest of what export writes.
type importLine struct {
	ID           scalar        `json:"id"`
	Text         scalar        `json:"text"`
	Time         scalar        `json:"time"`
	Speaker      scalar        `json:"speaker"`
	Session      scalar        `json:"session"`
	Type         scalar        `json:"type"`
	Privacy      scalar        `json:"privacy"`
	Tags         jsontext.List `json:"tags"`
	Categories   jsontext.List `json:"categories"`
	Emotion      *float64      `json:"emotion"`
	Important    bool          `json:"important"`
	Unconfirmed  bool          `json:"unconfirmed"`
	Status       scalar        `json:"status"`
	SupersededBy string        `json:"superseded_by"`
	Tier         api.Tier      `json:"tier"`
	Core         *bool         `json:"core"`
	Cues         jsontext.List `json:"cues"`
	Quote        string        `json:"quote"`
	Source       api.Source    `json:"source"`
}

// decoder turns the lines of one file into records.
type decoder struct {
	home string
	now  time.Time // For a line with no time, in the zone for one that names none.
	// unconfirmed marks every line so.
	unconfirmed bool
}

func badLine(message, hint lang.Text) error { return sdk.Fail(sdk.InvalidInput, message, hint) }

func idTaken(id string) error {
	return badLine(
		lang.T("the id %q belongs to another text", "编号 %q 已被另一条内容占用", id),
		lang.T("Change the id, or leave it out.", "请修改或去掉这个编号。"))
}

// decode gives a line's record, and the tier that it asks for. Its id may be "".
func (d decoder) decode(in importLine) (stored.Record, api.Tier, error) {
	record, err := d.recordOf(in)
	if err != nil {
		return record, "", err
	}
	isWeight := record.Weight() >= 0 && record.Weight() <= 1
	if !stored.IsType(record.Type) || !stored.IsLevel(record.Privacy) || !isWeight || len(record.ID) > maxIDLength {
		return record, "", badLine(
			lang.T("type, privacy, emotion or id is out of range", "type、privacy、emotion 或 id 超出范围"),
			lang.T("Use episodic, semantic, procedural or self; P0 to P4; 0 to 1; at most %d bytes.",
				"应分别为 episodic、semantic、procedural 或 self；P0 到 P4；0 到 1；不超过 %d 字节。", maxIDLength))
	}
	return record, tierFor(record, in.Tier), nil
}

func (d decoder) recordOf(in importLine) (stored.Record, error) {
	record := stored.Record{
		ID:          in.ID.trimmed(),
		Text:        string(in.Text),
		Time:        d.now,
		Type:        api.Type(strings.ToLower(in.Type.trimmed())),
		Privacy:     api.Privacy(strings.ToUpper(in.Privacy.trimmed())),
		Origin:      stored.OriginImport,
		Home:        d.home,
		Tags:        in.Tags,
		Emotion:     in.Emotion,
		Important:   in.Important,
		Unconfirmed: in.Unconfirmed || d.unconfirmed,
		Speaker:     in.Speaker.trimmed(),
		Session:     in.Session.trimmed(),
		Core:        in.Core,
		Cues:        in.Cues,
		Quote:       redact.Secrets(lang.Clip(in.Quote, api.MaxText)),
		Source:      in.Source,
	}
	for _, category := range in.Categories {
		// Bare, another tool's "preference" would become a standing rule.
		record.Tags = append(record.Tags, "category:"+lang.Clip(category, stored.MaxTagLength/2))
	}
	if record.ID == "" && record.Speaker+record.Session != "" {
		// Two people, or two conversations, can say the same.
		turn := strings.Join([]string{record.Speaker, record.Session, in.Time.trimmed(), in.Text.trimmed()}, "\n")
		record.ID = fmt.Sprintf("m_%016x", xxhash.Sum64String(turn))
	}
	switch {
	case record.Type != "":
	case record.Session != "":
		record.Type = api.Episodic
	default:
		record.Type = api.Semantic
	}
	if status := api.Status(strings.ToLower(in.Status.trimmed())); status == api.Dormant || status == api.Superseded {
		record.Status = status
		record.SupersededBy = in.SupersededBy
	}
	if in.Time.trimmed() != "" {
		at, err := when.ParseStamp(in.Time.trimmed(), d.now.Location())
		if err != nil {
			return record, err
		}
		record.Time = at
	}
	return stored.Tidied(record)
}

func tierFor(record stored.Record, asked api.Tier) api.Tier {
	switch {
	case asked == api.Cold || record.Status == api.Superseded:
		return api.Cold
	case record.BelongsInHot() || asked == api.Hot && record.MayBeHot():
		return api.Hot
	}
	return api.Warm
}
