from characters import addresses
from rolls.help import views

urlpatterns = [addresses.ratings_explained(views.page), addresses.rating_tried(views.practice)]
