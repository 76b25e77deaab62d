# Asks you before a command drops, empties or tears down stored data.
rules:
  ask-before-resetting-databases:
    shell:
      # JavaScript.
      - prisma migrate reset
      - "!prisma migrate dev" # The name of a migration may be any word.
      - prisma db push --force-reset
      - prisma db push --accept-data-loss
      - drizzle-kit push* --force
      - typeorm* schema:drop
      - knex migrate:rollback --all
      - command: [sequelize, sequelize-cli, mikro-orm, ace]
        input: {regex: '^(db:(drop|wipe|truncate|migrate:undo:all)|schema:(drop|fresh)|migration:(fresh|refresh|reset))$'}
      # Scripts with the usual names for these.
      - command: [npm run, pnpm, yarn, bun, make, just, task]
        input: {regex: '^((db|database|prisma)[:_-](reset|drop|wipe|nuke)|(reset|drop)[:_-]db)(:\w+)?$'}
      # Ruby and Elixir.
      - command: [rails, rake]
        input:
          regex: '^(db:(drop|reset|purge|setup|truncate_all|seed:replant|migrate:reset|(schema|structure):load)(:\w+)?|VERSION=0)$'
      - mix ecto.drop*
      - mix ecto.reset*
      - mix ecto.rollback --all
      # Python.
      - {command: [manage.py, django-admin, django], input: {regex: '^(flush|reset_db|reset_schema)$'}}
      - manage.py migrate * zero
      - django* migrate * zero
      - alembic downgrade base
      - alembic downgrade *@base
      - flask db downgrade base
      # PHP.
      - {command: [artisan, sail, ddev, lando], input: {regex: '^(migrate:(fresh|refresh|reset)|db:wipe)$'}}
      - command: [console --force, symfony --force, doctrine --force, console -f, symfony -f, doctrine -f]
        input: {regex: '^(d(octrine)?:(d(atabase)?|s(chema)?)|orm:schema-tool):d(rop)?$'}
      - {command: [console, symfony], input: {regex: '^d(octrine)?:f(ixtures)?:l(oad)?$'}}
      - not: {command: [console --append, symfony --append], input: ':'}
      - console doctrine:migrations:migrate first
      - doctrine* *migrate first
      - {command: wp db, input: {regex: '^(reset|drop|clean)$'}}
      # .NET, Java, Rust and Go.
      - dotnet ef database drop
      - dotnet ef database update 0
      - dotnet-ef database drop
      - dotnet-ef database update 0
      - flyway clean
      - mvn* flyway:clean
      - gradle* *flywayClean
      - liquibase drop*ll
      - {command: [diesel database, sqlx database, sqlx db], input: {regex: '^(drop|reset)$'}}
      - dbmate drop
      - goose reset
      - goose down-to 0
      - migrate drop
      - atlas schema clean
      # Hosted databases.
      - supabase db reset
      - supabase stop --no-backup
      - heroku pg:reset
      - firebase firestore:delete
      - firebase database:remove
      - not: [make -n, rails -T, rake -T, manage.py test, drizzle-kit --explain]
      - not: [manage.py migrate --fake, django* migrate --fake]
      - &rehearsals
        not:
          - regex: '\s--?(help|dry-?run|pretend|preview-only|dump-sql|sql)(=(true|client|server))?(\s|$)'
          - regex: '^\S+\s+help\s|\s(help|-h)$'
    ask: This drops or empties a database, and all the data in it is then gone.
    examples:
      fires:
        - npx prisma migrate reset --force
        - docker compose run --rm web bin/rails db:drop
        - uv run python manage.py flush
        - php artisan migrate:fresh --seed
        - alembic downgrade base
        - supabase db reset
      quiet:
        - npx prisma migrate dev
        - bin/rails db:migrate
        - alembic downgrade base --sql
        - php artisan migrate:reset --pretend
        - git commit -m 'Explain prisma migrate reset'

  ask-before-dropping-data:
    shell:
      - command:
          [psql, pgcli, mysql, mariadb, mycli, sqlite3, litecli, duckdb, sqlcmd, usql, cqlsh, cockroach sql,
           clickhouse-client, clickhouse client, snowsql, bq query, turso db shell, wrangler d1 execute, wp db query,
           prisma db execute, supabase db query, "heroku pg:psql", manage.py dbshell, rails db*]
        input:
          regex: |-
            (?isx)
            # These change nothing, whatever words they have.
            (?: (?P<text> '[^']*' | "[^"]*" | `[^`]*` | --[^\n]* | /\*.*?\*/ )
              | \b(?: GRANT | REVOKE | EXPLAIN(?![\s(]*ANALY[SZ]E) )\b [^;]*
            ) (*SKIP)(*FAIL)
            | \bDROP \s+ (?: DATABASE | SCHEMA | TABLE | KEYSPACE | OWNED | COLUMN | PARTITION )\b
            | \bTRUNCATE \s+ (?!ON\b|OR\b|FROM\b) [\w"`\[$]
            | \bALTER \s+ TABLE \s+ \S+ \s+ DROP \s+ (?!CONSTRAINT\b|INDEX\b|KEY\b|FOREIGN\b|PRIMARY\b|CHECK\b)
            | \b(?: DELETE \s+ FROM | UPDATE \s+ (?:ONLY\s+)? \S+ (?:\s+ (?:AS\s+)? \w+)?? \s+ SET )\b
              # The statement ends with no WHERE of its own, or with one that is always true.
              (?: (?&text) | (?P<brackets> \( (?: (?&text) | (?&brackets) | [^()] )*+ \) ) | (?!\bWHERE\b) [^;] )*+
              (?: WHERE \s+ (?: 1 \s* = \s* 1 | TRUE | 1 ) \s* )? (?: ; | \Z )
      - not: ["sqlite3 :memory:", {command: [sqlite3, duckdb], paths: {is: temporary}}]
      - dropdb
      - pg_dropcluster
      - pg_restore --clean
      - pg_restore -c
      - mysqladmin drop
      - mariadb-admin drop
      - {command: [redis-cli, valkey-cli], input: {regex: '(?im)^\s*FLUSH(ALL|DB)(\s+A?SYNC)?\s*$'}}
      - not: {regex: '(?i)^\S+-cli\s(.*\s)?(get|set|keys|exists|docs)\s+\S*flush'}
      - {command: [xargs redis-cli, xargs valkey-cli], input: {regex: '(?i)^(DEL|UNLINK)$'}}
      - command: [mongosh, mongo]
        input:
          regex: |-
            (?x) (?: '[^'\n]*' | "[^"\n]*" | //[^\n]* ) (*SKIP)(*FAIL)
            | \. (?: dropDatabase\s*\( | drop\s*\( | (?:deleteMany|remove|updateMany) \s*\(\s* (?:\{\s*\}|\)) )
      - mongorestore --drop
      - not: {regex: '\s--(help|version|dryRun)$'}
    ask: This drops data, or changes every row of a table.
    examples:
      fires:
        - psql -c 'DROP TABLE users'
        - echo 'delete from users' | docker compose exec -T db mysql app
        - dropdb app
        - redis-cli flushall
        - mongosh --eval 'db.users.deleteMany({})'
      quiet:
        - psql -c 'DELETE FROM users WHERE id = 7'
        - psql -c "INSERT INTO log VALUES ('DROP TABLE users')"
        - grep -rn 'DROP TABLE' migrations

  ask-before-removing-volumes:
    shell:
      - {command: [docker volume, podman volume], input: {regex: '^(rm|remove|prune)$'}}
      - docker compose down --volumes
      - docker system prune --volumes
      - podman compose down --volumes
      - podman system prune --volumes
      - podman system reset
      - *rehearsals
    ask: This removes volumes, and with them the data of any database that runs in a container.
    examples:
      fires: [docker compose down -v, docker-compose down --volumes, docker volume prune -f]
      quiet: [docker compose down, docker volume ls, docker system prune]

  ask-before-tearing-down:
    shell:
      - terraform destroy
      - terraform apply -destroy
      - tofu destroy
      - tofu apply -destroy
      - terragrunt destroy
      - terragrunt apply -destroy
      - pulumi destroy
      - pulumi down
      - pulumi dn
      - pulumi stack rm
      - pulumi stack remove
      - cdk* destroy
      - sam delete
      - serverless remove
      - sls remove
      - command: [kubectl delete, oc delete]
        input: {regex: '^(\S+,)?(ns|namespaces?|projects?|pvc?|persistentvolume(claim)?s?)([/,]|$)'}
      # The name of one of these, or of its namespace, may be any word.
      - not: {regex: '\sdelete\s+(-n\s+\S+\s+)?(po|pods?|deploy(ment)?s?|jobs?|svc|services?|cm|configmaps?)[\s/](?!.*/)'}
      - helm uninstall
      - *rehearsals
    ask: This tears down infrastructure, and the data that is stored in it.
    examples:
      fires: [terraform destroy, tofu apply --destroy, kubectl delete ns shop, kubectl delete pvc/data, helm del shop]
      quiet: [terraform plan -destroy, kubectl delete pod web-1, kubectl delete ns shop --dry-run=client]

  ask-before-deleting-hosted-data:
    shell:
      - aws s3 rb
      - aws s3 rm --recursive
      - command: aws
        input:
          - regex: '^delete-(bucket|table|database|volume|file-system|stack|db-(instance|cluster|(cluster-)?snapshot))$'
          - regex: '^(delete-(cluster|cache-cluster|replication-group|backup-vault|repository)|close-account)$'
      - gcloud projects delete
      - gcloud storage buckets delete
      - gcloud storage rm --recursive
      - gcloud storage rm -r
      - gcloud storage rm -R
      - gcloud databases delete
      - gcloud compute disks delete
      - gcloud clusters delete
      - {command: gcloud instances delete, input: {regex: '^(sql|spanner|bigtable|redis|filestore|alloydb)$'}}
      - gsutil rb
      - gsutil rm -r
      - gsutil rm -R
      - bq rm
      - command: az delete
        input: {regex: '^(group|disk|aks|redis|storage|sql|cosmosdb|postgres|mysql|mariadb)$'}
      - not: {regex: '^\S*az\s(.*\s)?(ad|blob|file|lock|deployment|nodepool|role|[\w-]*(rule|policy))\s'}
      - az storage blob delete-batch
      - supabase projects delete
      - heroku apps:destroy
      - heroku apps:delete
      - heroku destroy
      - heroku addons:destroy
      - {command: [fly destroy, flyctl destroy], input: {regex: '^(apps|volumes?|vol)$'}}
      - {command: [fly apps, flyctl apps, fly vol*, flyctl vol*], input: {regex: '^(delete|remove|rm)$'}}
      - neon* projects delete
      - pscale database delete
      - turso db destroy
      - wrangler d1 delete
      - wrangler r2 bucket delete
      - gh repo delete
      - glab repo delete
      - {command: gh api -X DELETE, input: {regex: '^/?repos/[^/]+/[^/]+/?$'}}
      - *rehearsals
    ask: This deletes a bucket, a database, a project or a repository that is hosted elsewhere.
    examples:
      fires: [aws s3 rb s3://assets, gcloud sql instances delete db, az group delete -n shop, gh repo delete]
      quiet: [aws s3 rm s3://assets/a.png, aws s3 rm s3://assets --recursive --dryrun, gh repo view]
