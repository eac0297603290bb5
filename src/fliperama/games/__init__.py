"""The games that come with the arcade. Each imports `contracts` and nothing else of ours."""
