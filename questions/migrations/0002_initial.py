import django.db.models.deletion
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
        migrations.AddField(
            model_name='attempt',
            name='member',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='attempts', to='studies.member'),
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
            model_name='question',
            name='pair',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='pairs.pair'),
        ),
        migrations.AddField(
            model_name='question',
            name='study',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='studies.study'),
        ),
        migrations.AddField(
            model_name='question',
            name='writer',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='questions', to='studies.member'),
        ),
        migrations.AddField(
            model_name='decision',
            name='question',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='questions.question'),
        ),
        migrations.AddField(
            model_name='revision',
            name='question',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='revisions', to='questions.question'),
        ),
        migrations.AddField(
            model_name='revision',
            name='replaced_by',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='task',
            name='member',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='tasks', to='studies.member'),
        ),
        migrations.AddField(
            model_name='task',
            name='pair',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='pairs.pair'),
        ),
        migrations.AddField(
            model_name='task',
            name='study',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='studies.study'),
        ),
        migrations.AddField(
            model_name='task',
            name='visit',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='tasks', to='studies.visit'),
        ),
        migrations.AddField(
            model_name='question',
            name='task',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='questions', to='questions.task'),
        ),
        migrations.AddField(
            model_name='validation',
            name='question',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='validations', to='questions.question'),
        ),
        migrations.AddField(
            model_name='validation',
            name='task',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='validations', to='questions.task'),
        ),
        migrations.AddField(
            model_name='validation',
            name='validator',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='validations', to='studies.member'),
        ),
        migrations.AddConstraint(
            model_name='attempt',
            constraint=models.UniqueConstraint(condition=models.Q(('passed', None)), fields=('member', 'part'), name='one_open_attempt'),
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
        migrations.AddConstraint(
            model_name='question',
            constraint=models.UniqueConstraint(fields=('study', 'uid'), name='one_question_uid'),
        ),
        migrations.AddConstraint(
            model_name='question',
            constraint=models.UniqueConstraint(fields=('task', 'key'), name='one_question_per_key'),
        ),
        migrations.AddConstraint(
            model_name='validation',
            constraint=models.UniqueConstraint(fields=('question', 'validator'), name='one_validation'),
        ),
    ]
