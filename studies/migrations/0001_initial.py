import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import studies.models.crowd
import studies.models.members
from decimal import Decimal
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
    ]

    operations = [
        migrations.CreateModel(
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('slug', models.SlugField(help_text='Used in links and commands.', max_length=60, unique=True, verbose_name='short name')),
                ('state', models.CharField(choices=[('draft', 'Draft'), ('open', 'Open'), ('paused', 'Paused'), ('closed', 'Closed')], default='draft', max_length=10)),
                ('target', models.PositiveIntegerField(default=500, help_text='Accepted questions that you aim for.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100000000)])),
                ('consent_version', models.PositiveIntegerField(default=1, editable=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('news_words', models.PositiveIntegerField(default=500, help_text='Longer articles are cut at a sentence end.', validators=[django.core.validators.MinValueValidator(50), django.core.validators.MaxValueValidator(5000)])),
                ('passage_words', models.PositiveIntegerField(default=300, help_text='The longest Wikipedia passage.', validators=[django.core.validators.MinValueValidator(50), django.core.validators.MaxValueValidator(500)])),
                ('entities_per_article', models.PositiveSmallIntegerField(default=3, help_text="How many of an article's best entities have their pages searched.", validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(20)])),
                ('sections_per_page', models.PositiveSmallIntegerField(default=8, help_text="Use a page's first sections only, counting the lead. 0 uses them all.", validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)])),
                ('neighbours', models.PositiveSmallIntegerField(default=3, help_text='Other passages kept for each pair.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(20)], verbose_name='runners-up (k)')),
                ('topic_weight', models.FloatField(default=0.2, help_text='0 is tf-idf alone, 1 is topic vectors alone.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1)])),
                ('passage_reuse', models.PositiveIntegerField(default=0, help_text='The most pairs that one Wikipedia passage may stand in. 0 sets no limit.')),
                ('approve_pairs', models.BooleanField(default=False, help_text='Writers see a built pair only once approved.')),
                ('writers_per_pair', models.PositiveSmallIntegerField(default=1, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(20)])),
                ('questions_per_task', models.PositiveSmallIntegerField(default=5, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(50)])),
                ('lease_minutes', models.PositiveIntegerField(default=30, help_text='An idle task can go to someone else after this.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(10080)])),
                ('skips_to_retire', models.PositiveSmallIntegerField(default=3, help_text='A pair is retired once this many writers have skipped it.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100)])),
                ('coaching', models.BooleanField(default=True, help_text='Advise writers as they type. This steers the word overlap that analyses measure.')),
                ('qualification_attempts', models.PositiveSmallIntegerField(default=3, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(20)])),
                ('test_length', models.PositiveSmallIntegerField(default=6, help_text='Questions in one attempt at the qualification test.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(50)])),
                ('test_pass_mark', models.FloatField(default=0.8, help_text='The share of them that must be right.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1)])),
                ('validators_per_question', models.PositiveSmallIntegerField(default=1, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(10)])),
                ('control_rate', models.FloatField(default=0.2, help_text='The share of validation tasks that are controls.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(0.9)])),
                ('probation_batch', models.PositiveSmallIntegerField(default=5, help_text='A new writer waits for a reviewer after this many.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)])),
                ('audit_rate', models.FloatField(default=0.1, help_text='The share of accepted questions that is audited.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1)])),
                ('writer_share', models.FloatField(default=1, help_text='The most that one writer may write of the target.', validators=[django.core.validators.MinValueValidator(0.01), django.core.validators.MaxValueValidator(1)])),
                ('currency', models.CharField(choices=[('GBP', '£'), ('USD', '$')], default='GBP', max_length=3)),
                ('question_pay', models.DecimalField(decimal_places=2, default=Decimal('0'), max_digits=6, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)], verbose_name='for each question written')),
                ('validation_pay', models.DecimalField(decimal_places=2, default=Decimal('0'), max_digits=6, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)], verbose_name='for each question validated')),
                ('accepted_bonus', models.DecimalField(decimal_places=2, default=Decimal('0'), max_digits=6, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)], verbose_name='bonus for each question accepted')),
            ],
            options={
                'verbose_name_plural': 'studies',
            },
        ),
        migrations.CreateModel(
            name='Worker',
            fields=[
                ('name', models.CharField(max_length=300, primary_key=True, serialize=False)),
                ('seen_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='User',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('is_superuser', models.BooleanField(default=False, help_text='Designates that this user has all permissions without explicitly assigning them.', verbose_name='superuser status')),
                ('username', models.CharField(error_messages={'unique': 'A user with that username already exists.'}, help_text='Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.', max_length=150, unique=True, validators=[django.contrib.auth.validators.UnicodeUsernameValidator()], verbose_name='username')),
                ('first_name', models.CharField(blank=True, max_length=150, verbose_name='first name')),
                ('last_name', models.CharField(blank=True, max_length=150, verbose_name='last name')),
                ('email', models.EmailField(blank=True, max_length=254, verbose_name='email address')),
                ('is_staff', models.BooleanField(default=False, help_text='Designates whether the user can log into this admin site.', verbose_name='staff status')),
                ('is_active', models.BooleanField(default=True, help_text='Designates whether this user should be treated as active. Unselect this instead of deleting accounts.', verbose_name='active')),
                ('date_joined', models.DateTimeField(default=django.utils.timezone.now, verbose_name='date joined')),
                ('groups', models.ManyToManyField(blank=True, help_text='The groups this user belongs to. A user will get all permissions granted to each of their groups.', related_name='user_set', related_query_name='user', to='auth.group', verbose_name='groups')),
                ('user_permissions', models.ManyToManyField(blank=True, help_text='Specific permissions for this user.', related_name='user_set', related_query_name='user', to='auth.permission', verbose_name='user permissions')),
            ],
            options={
                'verbose_name': 'user',
                'verbose_name_plural': 'users',
                'abstract': False,
            },
            managers=[
                ('objects', django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name='Link',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('purpose', models.CharField(choices=[('sign_in', 'Sign In'), ('reset', 'Reset'), ('first_owner', 'First Owner')], max_length=12)),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('expires_at', models.DateTimeField()),
                ('used_at', models.DateTimeField(null=True)),
                ('issuer', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='links', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Member',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('pseudonym', models.CharField(default=studies.models.members.new_pseudonym, editable=False, max_length=20)),
                ('is_writer', models.BooleanField(default=False, verbose_name='writer')),
                ('is_validator', models.BooleanField(default=False, verbose_name='validator')),
                ('is_reviewer', models.BooleanField(default=False, verbose_name='reviewer')),
                ('is_owner', models.BooleanField(default=False, verbose_name='owner')),
                ('vouched', models.BooleanField(default=False, help_text='Skips consent, the tutorial and the test.')),
                ('consent_version', models.PositiveIntegerField(default=0)),
                ('taught_as_writer', models.BooleanField(default=False)),
                ('taught_as_validator', models.BooleanField(default=False)),
                ('passed_as_writer', models.BooleanField(default=False)),
                ('passed_as_validator', models.BooleanField(default=False)),
                ('test_failures', models.PositiveSmallIntegerField(default=0)),
                ('standing', models.CharField(choices=[('probation', 'On probation'), ('trusted', 'Trusted'), ('paused', 'Paused')], default='probation', max_length=10)),
                ('pause_reason', models.CharField(blank=True, max_length=300)),
                ('joined_at', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='memberships', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='members', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='Participant',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('prolific_id', models.CharField(max_length=24, unique=True)),
                ('user', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='participant', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Recruitment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('secret', models.CharField(default=studies.models.crowd.new_secret, editable=False, max_length=32, unique=True)),
                ('role', models.CharField(choices=[('writer', 'Writing'), ('validator', 'Validating')], default='writer', max_length=10, verbose_name='work')),
                ('quota', models.PositiveSmallIntegerField(default=5, help_text='A participant has finished after writing, or validating, this many.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(500)], verbose_name='questions in a visit')),
                ('reward', models.DecimalField(decimal_places=2, default=Decimal('0'), help_text='What you set on Prolific for a finished visit. Used here only to work out hourly pay.', max_digits=6, validators=[django.core.validators.MinValueValidator(0)])),
                ('signed', models.BooleanField(default=False, help_text='Switch this on if the study on Prolific uses a secure external URL.', verbose_name='signed links')),
                ('is_open', models.BooleanField(default=True, help_text='Once it is closed, newcomers get the code for no work left.', verbose_name='open')),
                ('finished_code', models.CharField(default=studies.models.crowd.new_code, max_length=40, validators=[django.core.validators.RegexValidator('\\A[A-Za-z0-9]+\\Z', 'A code has only letters and digits.')], verbose_name='finished')),
                ('screened_out_code', models.CharField(default=studies.models.crowd.new_code, max_length=40, validators=[django.core.validators.RegexValidator('\\A[A-Za-z0-9]+\\Z', 'A code has only letters and digits.')], verbose_name='screened out')),
                ('no_consent_code', models.CharField(default=studies.models.crowd.new_code, max_length=40, validators=[django.core.validators.RegexValidator('\\A[A-Za-z0-9]+\\Z', 'A code has only letters and digits.')], verbose_name='no consent')),
                ('no_work_code', models.CharField(default=studies.models.crowd.new_code, max_length=40, validators=[django.core.validators.RegexValidator('\\A[A-Za-z0-9]+\\Z', 'A code has only letters and digits.')], verbose_name='no work left')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='recruitments', to='studies.study')),
            ],
            options={
                'verbose_name': 'Prolific study',
                'verbose_name_plural': 'Prolific studies',
            },
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.CharField(max_length=300)),
                ('function', models.CharField(max_length=200)),
                ('params', models.JSONField(default=dict)),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], db_index=True, default='queued', max_length=10)),
                ('done', models.BigIntegerField(default=0)),
                ('total', models.BigIntegerField(null=True)),
                ('step', models.CharField(blank=True, max_length=300)),
                ('result', models.JSONField(default=dict)),
                ('error', models.TextField(blank=True)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('heartbeat_at', models.DateTimeField(null=True)),
                ('ended_at', models.DateTimeField(null=True)),
                ('parent', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='parts', to='studies.job')),
                ('started_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('secret', models.CharField(default=studies.models.crowd.new_secret, editable=False, max_length=32, unique=True)),
                ('note', models.CharField(blank=True, max_length=100)),
                ('roles', models.JSONField(default=list)),
                ('vouched', models.BooleanField(default=False)),
                ('most_uses', models.PositiveIntegerField(default=1)),
                ('uses', models.PositiveIntegerField(default=0)),
                ('expires_at', models.DateTimeField()),
                ('revoked_at', models.DateTimeField(null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('joiners', models.ManyToManyField(related_name='invitations_used', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='AuditEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.CharField(max_length=40)),
                ('detail', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('actor', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='audit_entries', to='studies.study')),
            ],
            options={
                'verbose_name': 'audit entry',
                'verbose_name_plural': 'audit log',
            },
        ),
        migrations.CreateModel(
            name='StudyText',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('writing', 'Instructions for writers'), ('validating', 'Instructions for validators'), ('consent', 'Consent')], max_length=12)),
                ('version', models.PositiveIntegerField()),
                ('body', models.TextField(max_length=50000)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='texts', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='Consent',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('given', models.BooleanField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='consents', to='studies.member')),
                ('text', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='studies.studytext')),
            ],
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(blank=True, max_length=100)),
                ('digest', models.CharField(editable=False, max_length=64, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('revoked_at', models.DateTimeField(blank=True, null=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Visit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('submission', models.CharField(blank=True, max_length=64, verbose_name='submission id')),
                ('outcome', models.CharField(blank=True, choices=[('finished', 'Finished'), ('screened_out', 'Screened out'), ('no_consent', 'No consent'), ('no_work', 'No work left')], max_length=12)),
                ('code', models.CharField(blank=True, max_length=40)),
                ('started_at', models.DateTimeField(auto_now_add=True)),
                ('ended_at', models.DateTimeField(null=True)),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='visits', to='studies.member')),
                ('recruitment', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='visits', to='studies.recruitment')),
            ],
        ),
        migrations.AddField(
            model_name='member',
            name='visit',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='studies.visit'),
        ),
        migrations.AddConstraint(
            model_name='studytext',
            constraint=models.UniqueConstraint(fields=('study', 'kind', 'version'), name='one_text_version'),
        ),
        migrations.AddConstraint(
            model_name='visit',
            constraint=models.UniqueConstraint(condition=models.Q(('submission', ''), _negated=True), fields=('recruitment', 'submission'), name='one_visit_per_submission'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(fields=('study', 'user'), name='one_membership'),
        ),
    ]
