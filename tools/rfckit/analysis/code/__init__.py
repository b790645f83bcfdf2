"""What each code block of a document is: a session, a script, a sketch, a quotation or an implementation."""
