"""`safe-data`: each line is only judged, and never run."""

import pytest

from tests.rules.judge import Judge, lines
from tests.rules.test_guard_presets import EVERYDAY

KINDS = {
    "frameworks": (
        """
        npx prisma migrate reset --force
        pnpm prisma db push --force-reset
        bunx prisma@6 db push --accept-data-loss
        pnpm exec drizzle-kit push --force
        npx sequelize-cli db:drop
        npm run typeorm -- x && npx typeorm schema:drop -d a.ts
        yarn knex migrate:rollback --all
        npm run db:reset
        make db-reset
        bundle exec rails db:drop db:create
        RAILS_ENV=production bin/rake db:schema:load
        bin/rails db:migrate VERSION=0
        docker-compose run --rm -e A=1 web bin/rails db:reset
        python manage.py flush --noinput
        docker compose -f dev.yml exec -T web python3 manage.py migrate shop zero
        poetry run django-admin flush
        uv run alembic -c a.ini downgrade base
        alembic downgrade shop@base
        vendor/bin/doctrine-migrations migrate first
        php artisan migrate:fresh --seed
        php -d memory_limit=1G artisan db:wipe
        ./vendor/bin/sail artisan migrate:refresh
        docker exec -it -u www-data app php artisan migrate:reset
        php bin/console doctrine:database:drop --force
        symfony console d:s:d --force
        bin/console doctrine:fixtures:load -n
        npx supabase db reset --linked
        dotnet ef database drop -f
        dotnet ef database update 0
        mix ecto.reset
        flyway -url=x clean
        kubectl exec -n shop deploy/web -c app -- bin/rails db:drop
        heroku run -a shop rails db:reset
        PS> dotnet ef database drop --force
        cmd /c "npx prisma migrate reset"
        """,
        """
        npx prisma migrate dev --name reset
        npx prisma migrate deploy
        npx prisma db push
        npx prisma migrate reset --help
        npx drizzle-kit push
        npm run db:migrate
        bin/rails db:migrate db:seed
        bin/rails db:rollback
        bin/rails db:test:prepare
        python manage.py migrate
        python manage.py sqlflush
        python manage.py migrate shop zero --fake
        npx drizzle-kit push --force --explain
        python manage.py test flush
        make -n db-reset
        python manage.py help flush
        alembic upgrade head
        alembic downgrade -1
        php artisan migrate --force
        php artisan help migrate:fresh
        bin/console doctrine:schema:drop --dump-sql
        bin/console doctrine:database:drop
        bin/console doctrine:fixtures:load --append
        supabase db push
        dotnet ef database update
        dotnet ef database drop --dry-run
        echo "Run prisma migrate reset"
        rg 'migrate:fresh' docs
        git commit -m 'Never run rails db:drop'
        docker exec web echo dropdb
        """,
    ),
    "SQL": (
        """
        psql -c 'drop table users'
        psql "$DATABASE_URL" --command='DROP SCHEMA public CASCADE'
        psql -h db -U app -c"TRUNCATE users, orders"
        psql -c "TRUNCATE $TABLE"
        psql -c 'ALTER TABLE a DROP b'
        psql -c 'SELECT 1; DELETE FROM users'
        psql -c "UPDATE users SET name = 'where'"
        psql -c 'UPDATE users u SET a = (SELECT 1 FROM b WHERE c)'
        psql -c 'DELETE FROM users WHERE 1=1'
        psql -c 'ALTER TABLE users DROP COLUMN email'
        psql -c 'EXPLAIN ANALYZE DELETE FROM users'
        psql <<SQL⏎-- It's time.⏎DELETE FROM a WHERE b;⏎DELETE⏎FROM users; -- where⏎SQL
        psql <<< 'DROP DATABASE app'
        cat <<EOF | sudo -u postgres psql⏎DROP DATABASE app;⏎EOF
        printf 'DROP TABLE a;\\n' | sqlite3 app.db
        SQL='DROP TABLE a'; echo "$SQL" | psql
        SQL='DROP TABLE a'; psql -c "$SQL"
        mysql -uroot -psecret -e 'TRUNCATE TABLE `users`' app
        sqlite3 app.db 'DELETE FROM users'
        sqlcmd -Q "DROP DATABASE app"
        docker exec -i db psql -U app -c 'DROP TABLE a'
        docker compose exec -T db sh -c 'mysql -p"$PW"' <<EOF⏎DROP DATABASE app;⏎EOF
        npx wrangler d1 execute app --command 'DELETE FROM users'
        dropdb --if-exists app
        docker-compose exec db dropdb app
        mysqladmin -f drop app
        PS> psql -c "DROP TABLE users"
        PS> echo "DROP TABLE users" | psql
        PS> "DROP TABLE users" | psql
        """,
        """
        psql -c 'SELECT * FROM users'
        psql -c 'DELETE FROM users WHERE id = 1'
        psql -c "UPDATE users SET a = 'x;y' WHERE id IN (1, 2)"
        psql <<SQL⏎UPDATE users⏎SET a = 1⏎WHERE id = 1;⏎-- DROP TABLE users;⏎SQL
        psql -c "SELECT 'DROP TABLE users' /* TRUNCATE a */"
        psql -c 'INSERT INTO a VALUES (1) ON CONFLICT (id) DO UPDATE SET b = 2'
        psql -c 'CREATE TABLE a (b int REFERENCES c ON UPDATE SET NULL ON DELETE SET NULL)'
        psql -c 'CREATE TABLE a (b int REFERENCES c ON UPDATE CASCADE ON DELETE SET NULL)'
        psql -c 'GRANT DELETE, TRUNCATE ON a TO b'
        psql -c 'EXPLAIN DELETE FROM users'
        psql -c 'DROP INDEX a; ALTER TABLE a DROP CONSTRAINT b'
        psql -f migrations/002.sql
        mysql -e 'SELECT TRUNCATE(1.5, 0)'
        mysql -e 'INSERT INTO a VALUES (1) ON DUPLICATE KEY UPDATE b = 2'
        sqlite3 :memory: 'CREATE TABLE a(b); DROP TABLE a'
        sqlite3 /tmp/scratch.db 'DROP TABLE a'
        cat > down.sql <<EOF⏎DROP TABLE users;⏎EOF
        echo 'DROP TABLE users' | grep psql
        pg_dump app | grep 'DROP TABLE'
        dropdb --help
        man dropdb
        """,
    ),
    "Redis and MongoDB": (
        """
        redis-cli FLUSHALL
        docker exec cache redis-cli -n 2 flushdb async
        echo flushall | redis-cli -h cache
        redis-cli --scan | xargs redis-cli del
        mongosh app --eval 'db.dropDatabase()'
        mongosh <<EOF⏎db.getCollection("users").drop()⏎EOF
        mongo --eval 'db.users.remove({})'
        mongorestore --drop dump
        """,
        """
        redis-cli get flushall
        redis-cli set note 'run flushall later'
        redis-cli del session:1
        mongosh --eval 'db.users.deleteMany({age: 3})'
        mongosh --eval 'db.users.dropIndex("a")'
        mongosh --eval 'db.log.find({a: "db.dropDatabase()"})'
        mongorestore dump
        """,
    ),
    "volumes and infrastructure": (
        """
        docker compose -p shop down -v --remove-orphans
        sudo docker-compose down --volumes
        docker volume rm shop_data
        docker volume ls -q | xargs docker volume rm
        docker system prune -af --volumes
        podman volume prune
        terraform -chdir=infra destroy --auto-approve
        terraform apply -destroy
        tofu destroy
        terragrunt run-all destroy
        pulumi -C infra destroy --yes
        pulumi dn
        pulumi stack remove dev
        kubectl --context prod delete namespace shop
        kubectl delete -n shop pvc --all
        kubectl delete deploy,pvc -l app=db
        kubectl delete ns shop --dry-run=none
        helm -n shop uninstall db
        """,
        """
        docker compose down
        docker compose run -v .:/app web make
        docker volume inspect shop_data
        docker rm -f web
        terraform plan -destroy -out=destroy
        terraform apply
        terraform destroy -help
        pulumi destroy --preview-only
        pulumi preview
        kubectl delete pod web-1 -n ns
        kubectl delete configmap pvc-settings
        kubectl get pvc,ns
        kubectl delete -n project deploy/web
        kubectl delete pvc data --dry-run=server
        helm uninstall db --dry-run
        helm upgrade --install db .
        """,
    ),
    "hosted data": (
        """
        aws s3 rb s3://assets --force
        aws --profile prod s3 rm s3://assets --recursive
        aws s3api delete-bucket --bucket assets
        aws rds delete-db-instance --db-instance-identifier db
        aws dynamodb delete-table --table-name users
        gcloud projects delete shop
        gcloud sql instances delete db
        gcloud sql databases delete app --instance db
        gcloud storage rm -r gs://assets
        gcloud storage rm -R gs://assets
        fly apps rm shop
        flyctl volumes delete vol_1
        heroku apps:delete shop
        heroku destroy -a shop
        gsutil -m rm -r gs://assets
        bq rm -r -f shop
        az group delete --name shop --yes
        az storage account delete -n assets
        az postgres flexible-server delete -n db
        az sql db delete -n app
        gh repo delete owner/name --yes
        gh api --method DELETE repos/owner/name
        glab repo delete name
        """,
        """
        aws s3 rm s3://assets/a.png
        aws s3 sync . s3://assets
        aws s3api delete-bucket-cors --bucket assets
        aws rds delete-db-instance help
        aws ec2 delete-volume --dry-run
        gcloud projects list
        fly apps list
        heroku domains:remove shop.example
        gcloud sql users delete app
        gcloud storage rm gs://assets/a.png
        az group list
        az ad group delete -g team
        az sql server firewall-rule delete -n office
        az storage blob delete -n a.png
        gh repo deploy-key delete 7
        gh api -X DELETE repos/owner/name/git/refs/heads/old
        gh issue create --title 'gh repo delete is too easy'
        """,
    ),
}


@pytest.fixture
def judge(inside):
    inside.rules("use: safe-data")
    return Judge(inside)


@pytest.mark.parametrize("kind", KINDS)
def test_it_asks_before_data_goes_and_at_no_other_time(judge, kind):
    assert judge.misjudged(*KINDS[kind]) == {}


def test_it_is_quiet_in_everyday_work(judge):
    assert {rule.action for rule in judge.rules} == {"ask"}
    assert [line for line in lines((EVERYDAY / "commands.txt").read_text()) if judge.shell(line)] == []


@pytest.mark.parametrize(
    ("pattern", "held", "free"),
    [
        ("terraform apply -auto-approve", "terraform apply --auto-approve", "terraform apply"),
        ("terraform apply --auto-approve", "terraform apply -auto-approve", "terraform plan"),
        ("docker compose up", "docker-compose -f a.yml up", "docker-compose ps"),
        ("docker-compose", "docker-compose up", "docker compose up"),
        ("artisan tinker", "php artisan tinker", "php -r 'artisan tinker'"),
        ("dropdb", "docker exec -e A=1 -u root db dropdb a", "docker exec dropdb ls"),
    ],
)
def test_a_rule_covers_the_equal_spellings_of_its_command(inside, pattern, held, free):
    inside.rules(f"rules: {{r: {{shell: {pattern}, block: No.}}}}")
    assert Judge(inside).misjudged(held, free) == {}


@pytest.mark.parametrize("pattern", ["pytest", "{regex: '^pytest'}"])
@pytest.mark.parametrize("line", ["docker exec web pytest", "docker exec web sh -c pytest", "T=pytest; $T"])
def test_a_rewrite_leaves_containers_and_variables_alone(inside, pattern, line):
    inside.rules(f"rules: {{r: {{shell: {pattern}, rewrite: uv run pytest}}}}")
    assert inside.nudges("try", "--shell", line).stdout == "No rule fires.\n"
