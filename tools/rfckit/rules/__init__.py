"""Rules: small generators from what a document claims, and the API that exists, to problems."""
