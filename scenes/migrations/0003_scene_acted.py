from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("scenes", "0002_find_pictures")]

    operations = [migrations.AddField(model_name="scene", name="acted", field=models.JSONField(default=list))]
