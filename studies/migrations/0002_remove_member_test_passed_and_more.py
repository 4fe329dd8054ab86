from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('studies', '0001_initial'),
    ]

    operations = [
        migrations.RemoveField(
            model_name='member',
            name='test_passed',
        ),
        migrations.RemoveField(
            model_name='member',
            name='tutorial_done',
        ),
        migrations.AddField(
            model_name='member',
            name='passed_as_validator',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='member',
            name='passed_as_writer',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='member',
            name='taught_as_validator',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='member',
            name='taught_as_writer',
            field=models.BooleanField(default=False),
        ),
    ]
