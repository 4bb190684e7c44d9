"""The site: settings, addresses, the server, accounts and everything that spans campaigns."""
