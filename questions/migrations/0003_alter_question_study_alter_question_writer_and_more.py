import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('questions', '0002_initial'),
        ('studies', '0001_initial'),
    ]

    operations = [
        migrations.AlterField(
            model_name='question',
            name='study',
            field=models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='studies.study'),
        ),
        migrations.AlterField(
            model_name='question',
            name='writer',
            field=models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='questions', to='studies.member'),
        ),
        migrations.AlterField(
            model_name='task',
            name='member',
            field=models.ForeignKey(db_constraint=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='tasks', to='studies.member'),
        ),
        migrations.AlterField(
            model_name='task',
            name='study',
            field=models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='studies.study'),
        ),
    ]
