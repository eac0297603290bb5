"""Live pages: a change is rendered once, and written to the socket of each page that shows it.

`parts` says what a page is made of, `embedding` puts parts into a response, `hub` keeps them
current, `patches` finds what differs between two renders, and `socket` talks to `live.js` in the
browser.
"""
