from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('pairs', '0002_initial'),
        ('questions', '0004_alter_decision_kind'),
        ('studies', '0002_remove_member_test_passed_and_more'),
    ]

    operations = [
        migrations.AlterField(
            model_name='task',
            name='skip_reason',
            field=models.CharField(blank=True, choices=[('wrong_entity', 'Wrong page: the same name, but someone or something else'), ('unrelated', 'Right page, but it has nothing to do with the story'), ('nothing_to_ask', 'I found nothing to ask'), ('upsetting', 'The content is upsetting'), ('other', 'Another reason')], max_length=20),
        ),
        migrations.AddIndex(
            model_name='question',
            index=models.Index(condition=models.Q(('status', 'submitted'), _negated=True), fields=['study', 'writer', 'status', 'status_reason', 'validation'], name='judged_by_writer'),
        ),
    ]
