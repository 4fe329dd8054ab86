import django.db.models.deletion
import django.utils.timezone
import questions.models.questions
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('pairs', '0002_initial'),
        ('questions', '0001_initial'),
        ('studies', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Progress',
            fields=[
                ('member', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='progress', serialize=False, to='studies.member')),
                ('bookmark', models.DateTimeField(null=True)),
                ('searched_at', models.DateTimeField(null=True)),
                ('controls_owed', models.FloatField(null=True)),
                ('forgiven_until', models.BigIntegerField(default=0)),
                ('standing_before_pause', models.CharField(blank=True, max_length=10)),
            ],
            options={
                'verbose_name_plural': 'progress',
            },
        ),
        migrations.AddField(
            model_name='attempt',
            name='member',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='attempts', to='studies.member'),
        ),
        migrations.AddField(
            model_name='credit',
            name='member',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='credits', to='studies.member'),
        ),
        migrations.AddField(
            model_name='credit',
            name='recruitment',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='studies.recruitment'),
        ),
        migrations.AddField(
            model_name='decision',
            name='reviewer',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='example',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)ss', to='studies.study'),
        ),
        migrations.AddField(
            model_name='exercise',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)ss', to='studies.study'),
        ),
        migrations.AddField(
            model_name='payout',
            name='recruitment',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='studies.recruitment'),
        ),
        migrations.AddField(
            model_name='payout',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='payouts', to='studies.study'),
        ),
        migrations.AddField(
            model_name='credit',
            name='payout',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='credits', to='questions.payout'),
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
                ('queued_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('pair', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='pairs.pair')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='studies.study')),
                ('writer', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='questions', to='studies.member')),
            ],
        ),
        migrations.AddField(
            model_name='decision',
            name='question',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='questions.question'),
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
                ('question', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='revisions', to='questions.question')),
                ('replaced_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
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
                ('skip_reason', models.CharField(blank=True, choices=[('wrong_entity', 'The Wikipedia passage is about someone or something else'), ('unrelated', 'The passages are unrelated'), ('nothing_to_ask', 'I found nothing to ask'), ('upsetting', 'The content is upsetting'), ('other', 'Another reason')], max_length=20)),
                ('member', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='tasks', to='studies.member')),
                ('pair', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='pairs.pair')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='studies.study')),
                ('visit', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='tasks', to='studies.visit')),
            ],
        ),
        migrations.AddField(
            model_name='question',
            name='task',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='questions', to='questions.task'),
        ),
        migrations.CreateModel(
            name='Validation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.PositiveIntegerField()),
                ('side', models.CharField(choices=[('news', 'News'), ('wiki', 'Wikipedia')], max_length=4)),
                ('stage', models.CharField(choices=[('single', 'Single'), ('both', 'Both'), ('verdict', 'Verdict'), ('done', 'Done')], default='single', max_length=7)),
                ('is_control', models.BooleanField(default=False)),
                ('scored', models.BooleanField(default=False)),
                ('passed_control', models.BooleanField(null=True)),
                ('untitled', models.JSONField(default=list)),
                ('single_answer', models.JSONField(null=True)),
                ('confidence', models.CharField(blank=True, choices=[('sure', 'Sure'), ('guess', 'Guess')], max_length=5)),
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
                ('outcome', models.CharField(blank=True, choices=[('needs_both', 'Both passages were needed'), ('one_passage', 'Right and sure from one passage'), ('lucky_guess', 'Guessed right, with no rival'), ('partial', 'Partial overlap'), ('unclear', 'No match with both passages'), ('knew_already', 'Knew it already'), ('validator_returned', 'Returned'), ('validator_rejected', 'Rejected')], max_length=20)),
                ('discounted', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('finished_at', models.DateTimeField(null=True)),
                ('question', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='validations', to='questions.question')),
                ('task', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='validations', to='questions.task')),
                ('validator', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='validations', to='studies.member')),
            ],
        ),
        migrations.CreateModel(
            name='Viewing',
            fields=[
                ('user', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to=settings.AUTH_USER_MODEL)),
                ('opened_at', models.DateTimeField()),
                ('question', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='questions.question')),
            ],
        ),
        migrations.AddConstraint(
            model_name='attempt',
            constraint=models.UniqueConstraint(condition=models.Q(('passed', None)), fields=('member', 'part'), name='one_open_attempt'),
        ),
        migrations.AddConstraint(
            model_name='credit',
            constraint=models.UniqueConstraint(fields=('kind', 'item'), name='one_credit_per_item'),
        ),
        migrations.AddConstraint(
            model_name='revision',
            constraint=models.UniqueConstraint(fields=('question', 'number'), name='one_revision'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(fields=['study', 'kind', 'state', 'id'], name='questions_t_study_i_a7a909_idx'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.UniqueConstraint(condition=models.Q(('state', 'leased')), fields=('member', 'kind'), name='one_lease'),
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.UniqueConstraint(condition=models.Q(('state', 'open'), ('state', 'leased'), ('state', 'done'), _connector='OR'), fields=('pair', 'slot'), name='one_task_per_slot'),
        ),
        migrations.AddIndex(
            model_name='question',
            index=models.Index(fields=['study', 'status', 'id'], name='questions_q_study_i_77695a_idx'),
        ),
        migrations.AddIndex(
            model_name='question',
            index=models.Index(fields=['writer', 'id'], name='latest_by_writer'),
        ),
        migrations.AddIndex(
            model_name='question',
            index=models.Index(condition=models.Q(('status', 'submitted')), fields=['study', 'queued_at', 'id'], name='validation_queue'),
        ),
        migrations.AddConstraint(
            model_name='question',
            constraint=models.UniqueConstraint(fields=('study', 'uid'), name='one_question_uid'),
        ),
        migrations.AddConstraint(
            model_name='question',
            constraint=models.UniqueConstraint(fields=('task', 'key'), name='one_question_per_key'),
        ),
        migrations.AddIndex(
            model_name='validation',
            index=models.Index(condition=models.Q(('passed_control__isnull', False)), fields=['validator', 'id'], name='scored_controls'),
        ),
        migrations.AddConstraint(
            model_name='validation',
            constraint=models.UniqueConstraint(fields=('question', 'validator'), name='one_validation'),
        ),
    ]
