"""`lkb serve`: the queries over HTTP, and the web page. `lkb.service.app.create_app` builds it."""
