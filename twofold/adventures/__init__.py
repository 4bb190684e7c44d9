"""The adventures that come with Twofold, each an ordinary folder of Markdown, and starting from one."""
