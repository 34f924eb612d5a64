"""Tables, migrations and queries. A query is a plain function of a connection, run by `Database`."""
