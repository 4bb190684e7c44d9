from django.dispatch import Signal

# Sent with `pen` and `scene`, inside the transaction that ends the scene.
scene_ended = Signal()
