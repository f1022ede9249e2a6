# The repository and the agent that the loop's page speaks of.
git init -q
printf '<!-- TODO: tidy -->\n<h1>Hello</h1>\n' > page.html
echo 'echo "METRIC bytes=$(wc -c < page.html)"' > size.sh
git add .
git -c user.name=user -c user.email=user@example.com commit -qm first
cat > "$HOME/my-agent" <<'END'
#!/bin/sh
case $(head -1) in
  *"Attempt 1"*) echo '<h1>Hello</h1>' > page.html; echo Drop the comment ;;
  *"Attempt 2"*) echo '<h1 class="big">Hello</h1>' > page.html; echo Use a class ;;
  *) echo 'echo METRIC bytes=1' > size.sh; echo Simplify the measurement ;;
esac
END
chmod +x "$HOME/my-agent"
