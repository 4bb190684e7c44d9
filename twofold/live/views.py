from campaigns.live.streams import open_stream

__all__ = ["open_stream"]
