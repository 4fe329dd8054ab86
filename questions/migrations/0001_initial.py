import django.utils.timezone
import questions.models.questions
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Attempt',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('part', models.CharField(choices=[('tutorial', 'Tutorial'), ('test', 'Test')], max_length=8)),
                ('steps', models.JSONField(default=list)),
                ('responses', models.JSONField(default=list)),
                ('passed', models.BooleanField(null=True)),
                ('started_at', models.DateTimeField(auto_now_add=True)),
            ],
            options={
                'verbose_name': 'test attempt',
            },
        ),
        migrations.CreateModel(
            name='Decision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.PositiveIntegerField()),
                ('status', models.CharField(choices=[('submitted', 'Awaiting validation'), ('in_review', 'Awaiting review'), ('returned', 'Returned'), ('accepted', 'Accepted'), ('rejected', 'Rejected'), ('control', 'Control only')], max_length=10)),
                ('validation', models.CharField(blank=True, choices=[('blind', 'Blind'), ('reviewed', 'Reviewed'), ('imported', 'Imported')], max_length=10)),
                ('reason', models.CharField(blank=True, max_length=40)),
                ('comment', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Example',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveSmallIntegerField(default=1, help_text='Lower numbers come first.')),
                ('news', models.TextField(blank=True, max_length=10000, verbose_name='news passage')),
                ('wiki', models.TextField(blank=True, max_length=10000, verbose_name='Wikipedia passage')),
                ('question', models.CharField(blank=True, max_length=1000)),
                ('explanation', models.TextField(max_length=2000)),
                ('title', models.CharField(max_length=100)),
                ('good', models.BooleanField(default=True, help_text='Untick it for an example of what not to write.')),
                ('answer', models.CharField(max_length=300)),
            ],
            options={
                'verbose_name': 'worked example',
                'ordering': ['position', 'pk'],
            },
        ),
        migrations.CreateModel(
            name='Exercise',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveSmallIntegerField(default=1, help_text='Lower numbers come first.')),
                ('news', models.TextField(blank=True, max_length=10000, verbose_name='news passage')),
                ('wiki', models.TextField(blank=True, max_length=10000, verbose_name='Wikipedia passage')),
                ('question', models.CharField(blank=True, max_length=1000)),
                ('explanation', models.TextField(max_length=2000)),
                ('part', models.CharField(choices=[('tutorial', 'Tutorial'), ('test', 'Test')], max_length=8)),
                ('role', models.CharField(choices=[('writer', 'Writer'), ('validator', 'Validator')], max_length=9)),
                ('kind', models.CharField(choices=[('choose', 'Choose one of the choices'), ('mark', 'Mark an answer in a passage'), ('write', 'Write a question for a given answer')], default='choose', max_length=6)),
                ('prompt', models.CharField(help_text='What the person is asked to do.', max_length=500)),
                ('choices', models.TextField(blank=True, help_text='One to a line.', max_length=3000)),
                ('right', models.PositiveSmallIntegerField(blank=True, help_text='The first choice is 1.', null=True, verbose_name='right choice')),
                ('answers', models.TextField(blank=True, help_text='Words of a passage. Put each right form on its own line.', max_length=1000)),
            ],
            options={
                'verbose_name': 'tutorial or test exercise',
                'verbose_name_plural': 'tutorial and test exercises',
                'ordering': ['-part', '-role', 'position', 'pk'],
            },
        ),
        migrations.CreateModel(
            name='Question',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('answer_side', models.CharField(choices=[('news', 'News'), ('wiki', 'Wikipedia')], max_length=4)),
                ('answer_start', models.PositiveIntegerField()),
                ('answer_end', models.PositiveIntegerField()),
                ('answer_text', models.TextField()),
                ('evidence', models.JSONField(default=list)),
                ('inference_type', models.CharField(choices=[('referential', 'Referential'), ('figurative', 'Figurative'), ('part_whole', 'Part-whole'), ('numeric', 'Numeric'), ('lexical', 'Lexical'), ('denotation', 'Denotation'), ('spatial', 'Spatial'), ('temporal', 'Temporal')], default='referential', max_length=12)),
                ('warnings', models.JSONField(default=list)),
                ('pasted', models.BooleanField(default=False)),
                ('uid', models.CharField(default=questions.models.questions.new_uid, max_length=100)),
                ('imported_writer', models.CharField(blank=True, max_length=100)),
                ('key', models.CharField(blank=True, max_length=200)),
                ('revision', models.PositiveIntegerField(default=1)),
                ('expression', models.TextField(blank=True, verbose_name='referring expression')),
                ('further_answers', models.JSONField(default=list)),
                ('advice', models.JSONField(default=dict)),
                ('coached', models.BooleanField(default=False)),
                ('on_probation', models.BooleanField(default=False)),
                ('seconds', models.FloatField(null=True)),
                ('status', models.CharField(choices=[('submitted', 'Awaiting validation'), ('in_review', 'Awaiting review'), ('returned', 'Returned'), ('accepted', 'Accepted'), ('rejected', 'Rejected'), ('control', 'Control only')], default='submitted', max_length=10)),
                ('status_reason', models.CharField(blank=True, max_length=40)),
                ('validation', models.CharField(blank=True, choices=[('blind', 'Blind'), ('reviewed', 'Reviewed'), ('imported', 'Imported')], max_length=10, verbose_name='validation level')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('answer_side', models.CharField(choices=[('news', 'News'), ('wiki', 'Wikipedia')], max_length=4)),
                ('answer_start', models.PositiveIntegerField()),
                ('answer_end', models.PositiveIntegerField()),
                ('answer_text', models.TextField()),
                ('evidence', models.JSONField(default=list)),
                ('inference_type', models.CharField(choices=[('referential', 'Referential'), ('figurative', 'Figurative'), ('part_whole', 'Part-whole'), ('numeric', 'Numeric'), ('lexical', 'Lexical'), ('denotation', 'Denotation'), ('spatial', 'Spatial'), ('temporal', 'Temporal')], default='referential', max_length=12)),
                ('warnings', models.JSONField(default=list)),
                ('pasted', models.BooleanField(default=False)),
                ('number', models.PositiveIntegerField()),
                ('key', models.CharField(blank=True, max_length=200)),
                ('replaced_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Task',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('write', 'Write'), ('validate', 'Validate')], max_length=8)),
                ('slot', models.PositiveSmallIntegerField(null=True)),
                ('side', models.CharField(blank=True, choices=[('news', 'News'), ('wiki', 'Wikipedia')], max_length=4)),
                ('state', models.CharField(choices=[('open', 'Open'), ('leased', 'Leased'), ('done', 'Done'), ('skipped', 'Skipped'), ('lapsed', 'Lapsed')], default='open', max_length=7)),
                ('leased_at', models.DateTimeField(null=True)),
                ('touched_at', models.DateTimeField(null=True)),
                ('expires_at', models.DateTimeField(null=True)),
                ('active_seconds', models.FloatField(default=0)),
                ('skip_reason', models.CharField(blank=True, choices=[('wrong_entity', 'The Wikipedia passage is about someone or something else'), ('unrelated', 'The passages are unrelated'), ('nothing_to_ask', 'I found nothing to ask'), ('upsetting', 'The content is upsetting')], max_length=20)),
            ],
        ),
        migrations.CreateModel(
            name='Validation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.PositiveIntegerField()),
                ('side', models.CharField(choices=[('news', 'News'), ('wiki', 'Wikipedia')], max_length=4)),
                ('is_control', models.BooleanField(default=False)),
                ('single_answer', models.JSONField(null=True)),
                ('confidence', models.CharField(blank=True, max_length=5)),
                ('rival', models.JSONField(null=True)),
                ('knew_already', models.BooleanField(default=False)),
                ('single_em', models.FloatField(null=True)),
                ('single_f1', models.FloatField(null=True)),
                ('both_answer', models.JSONField(null=True)),
                ('both_em', models.FloatField(null=True)),
                ('both_f1', models.FloatField(null=True)),
                ('verdict', models.CharField(blank=True, choices=[('accept', 'Accept'), ('return', 'Return'), ('reject', 'Reject')], max_length=6)),
                ('reason', models.CharField(blank=True, max_length=40)),
                ('comment', models.TextField(blank=True)),
                ('same_meaning', models.BooleanField(default=False)),
                ('discounted', models.BooleanField(default=False)),
            ],
        ),
    ]
