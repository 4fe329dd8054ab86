import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('studies', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Exposure',
            fields=[
                ('pk', models.CompositePrimaryKey('user_id', 'document', blank=True, editable=False, primary_key=True, serialize=False)),
                ('user_id', models.BigIntegerField()),
                ('document', models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name='WikiLookup',
            fields=[
                ('name', models.CharField(max_length=300, primary_key=True, serialize=False)),
                ('asked_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='WikiName',
            fields=[
                ('pk', models.CompositePrimaryKey('key', 'title', 'kind', blank=True, editable=False, primary_key=True, serialize=False)),
                ('key', models.CharField(max_length=300)),
                ('title', models.CharField(max_length=300)),
                ('kind', models.PositiveSmallIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='WikiPage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.CharField(max_length=300, unique=True)),
                ('url', models.URLField(blank=True, max_length=2000, verbose_name='URL')),
                ('licence', models.CharField(blank=True, max_length=200)),
                ('page_id', models.BigIntegerField(blank=True, null=True)),
                ('revision_id', models.BigIntegerField(blank=True, null=True)),
                ('text', models.TextField()),
            ],
            options={
                'verbose_name': 'Wikipedia page',
            },
        ),
        migrations.CreateModel(
            name='WikiTurn',
            fields=[
                ('endpoint', models.CharField(max_length=500, primary_key=True, serialize=False)),
                ('free_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Article',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('external_id', models.CharField(blank=True, max_length=300, verbose_name='id in its file')),
                ('title', models.CharField(blank=True, max_length=500)),
                ('digest', models.CharField(max_length=32)),
                ('source', models.CharField(blank=True, max_length=300)),
                ('url', models.URLField(blank=True, max_length=2000, verbose_name='URL')),
                ('date', models.CharField(blank=True, max_length=50)),
                ('licence', models.CharField(blank=True, max_length=200)),
                ('state', models.CharField(choices=[('new', 'New'), ('paired', 'Paired'), ('unpaired', 'Unpaired')], default='new', max_length=10)),
                ('unpaired_reason', models.CharField(blank=True, max_length=200)),
                ('words', models.PositiveIntegerField(default=0)),
                ('is_cut', models.BooleanField(default=False, verbose_name='cut to the word limit')),
                ('mark_0', models.BigIntegerField(editable=False, null=True)),
                ('mark_1', models.BigIntegerField(editable=False, null=True)),
                ('mark_2', models.BigIntegerField(editable=False, null=True)),
                ('text', models.TextField()),
                ('near_duplicate_of', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='pairs.article')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='articles', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='Passage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('side', models.CharField(choices=[('news', 'News'), ('wiki', 'Wikipedia')], max_length=4)),
                ('title', models.CharField(blank=True, max_length=500)),
                ('section', models.CharField(blank=True, max_length=300)),
                ('text', models.TextField()),
                ('external_id', models.CharField(blank=True, max_length=300)),
                ('source', models.CharField(blank=True, max_length=300)),
                ('url', models.URLField(blank=True, max_length=2000)),
                ('date', models.CharField(blank=True, max_length=50)),
                ('licence', models.CharField(blank=True, max_length=200)),
                ('digest', models.CharField(max_length=32)),
                ('document', models.BigIntegerField()),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='passages', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='Pair',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('proposed', 'Awaiting approval'), ('ready', 'Ready'), ('retired', 'Retired'), ('control', 'For controls only')], default='ready', max_length=10)),
                ('retired_reason', models.CharField(blank=True, max_length=200)),
                ('entity', models.CharField(blank=True, max_length=500, verbose_name='bridge entity')),
                ('mentions', models.JSONField(blank=True, default=list)),
                ('explanation', models.JSONField(blank=True, default=dict)),
                ('slots', models.PositiveSmallIntegerField(default=0, editable=False)),
                ('article', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to='pairs.article')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='pairs', to='studies.study')),
                ('news', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='pairs.passage')),
                ('wiki', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='pairs.passage')),
            ],
        ),
        migrations.CreateModel(
            name='Proposal',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('fingerprint', models.CharField(max_length=32)),
                ('options', models.JSONField(default=list)),
                ('reason', models.CharField(blank=True, max_length=200)),
                ('article', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='pairs.article')),
            ],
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
