from django.db import migrations


class Migration(migrations.Migration):

    dependencies = [
        ('studies', '0002_remove_member_test_passed_and_more'),
    ]

    operations = [
        migrations.RemoveField(
            model_name='visit',
            name='prolific_study',
        ),
    ]
