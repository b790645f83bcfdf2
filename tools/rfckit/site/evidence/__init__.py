"""What an RFC's page shows besides its text: its release, its findings, and the results of its runs."""
