from common.outages import drop_lost_connection, explain  # noqa: F401
