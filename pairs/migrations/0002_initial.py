import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('pairs', '0001_initial'),
        ('studies', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='article',
            name='study',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='articles', to='studies.study'),
        ),
        migrations.AddField(
            model_name='pair',
            name='article',
            field=models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to='pairs.article'),
        ),
        migrations.AddField(
            model_name='pair',
            name='study',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='pairs', to='studies.study'),
        ),
        migrations.AddField(
            model_name='passage',
            name='study',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='passages', to='studies.study'),
        ),
        migrations.AddField(
            model_name='pair',
            name='news',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='pairs.passage'),
        ),
        migrations.AddField(
            model_name='pair',
            name='wiki',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='pairs.passage'),
        ),
        migrations.AddField(
            model_name='proposal',
            name='article',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='pairs.article'),
        ),
        migrations.AddIndex(
            model_name='article',
            index=models.Index(fields=['study', 'state'], name='pairs_artic_study_i_ad99cc_idx'),
        ),
        migrations.AddIndex(
            model_name='article',
            index=models.Index(fields=['study', 'mark_0'], name='pairs_artic_study_i_6d7acf_idx'),
        ),
        migrations.AddIndex(
            model_name='article',
            index=models.Index(fields=['study', 'mark_1'], name='pairs_artic_study_i_af4f34_idx'),
        ),
        migrations.AddIndex(
            model_name='article',
            index=models.Index(fields=['study', 'mark_2'], name='pairs_artic_study_i_d1e014_idx'),
        ),
        migrations.AddConstraint(
            model_name='article',
            constraint=models.UniqueConstraint(fields=('study', 'digest'), name='one_article_text'),
        ),
        migrations.AddConstraint(
            model_name='passage',
            constraint=models.UniqueConstraint(fields=('study', 'digest'), name='one_passage_text'),
        ),
        migrations.AddIndex(
            model_name='pair',
            index=models.Index(fields=['study', 'state', 'slots', 'id'], name='pairs_pair_study_i_06c1c9_idx'),
        ),
        migrations.AddConstraint(
            model_name='pair',
            constraint=models.UniqueConstraint(fields=('news', 'wiki'), name='one_pair'),
        ),
        migrations.AddConstraint(
            model_name='proposal',
            constraint=models.UniqueConstraint(fields=('article', 'fingerprint'), name='one_proposal'),
        ),
    ]
