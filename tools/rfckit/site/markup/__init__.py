"""A stranger's Markdown to safe HTML, in GitHub's order: render, sanitise, then add what is trusted."""
