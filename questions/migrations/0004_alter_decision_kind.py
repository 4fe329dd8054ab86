from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('questions', '0003_alter_question_study_alter_question_writer_and_more'),
    ]

    operations = [
        migrations.AlterField(
            model_name='decision',
            name='kind',
            field=models.CharField(choices=[('automatic', 'By the rules'), ('ruling', 'Decided'), ('leave', 'Left for validation'), ('fix', 'Span fixed'), ('keep', 'Further answer kept'), ('undo', 'Undone')], default='automatic', max_length=10),
        ),
    ]
