// What an agent's host may write. The rules never try anything else; this is for its own SQL.
// Its login owns what it files, so hosts that must not touch each other's questions need a login each.
export const ROLES: string = String.raw`
do $$
declare
  role text;
begin
  foreach role in array array['watchbill_agent', 'watchbill_person'] loop
    continue when exists (select from pg_roles where rolname = role);
    begin
      execute format('create role %I nologin', role);
    exception when duplicate_object or unique_violation then
      -- Roles belong to the server, and another of its databases is being set up.
    end;
  end loop;
end $$;

grant usage on schema watchbill to watchbill_agent, watchbill_person;
grant select on all tables in schema watchbill to watchbill_agent;
grant select, insert, update, delete on all tables in schema watchbill to watchbill_person;
grant insert on watchbill.queues to watchbill_agent;
grant insert, update on watchbill.counters, watchbill.records, watchbill.asks, watchbill.leases to watchbill_agent;
grant insert, update, delete on watchbill.documents to watchbill_agent;

-- A prompt holds a command, and a command may hold a secret.
alter table watchbill.records enable row level security;
create policy person on watchbill.records to watchbill_person using (true);
create policy agent on watchbill.records to watchbill_agent
  using (queue not like '%#prompts' or filed_by = session_user);
alter table watchbill.answers enable row level security;
create policy person on watchbill.answers to watchbill_person using (true);
create policy agent on watchbill.answers to watchbill_agent
  using (exists (select from watchbill.records r where (r.queue, r.id) = (answers.queue, answers.id)));

-- A body as jsonb, with stand-ins for what that cannot hold.
create function watchbill.fields(body text) returns jsonb language sql immutable
set search_path = pg_catalog, pg_temp as $$
  select replace(replace(regexp_replace(body, '\\u(0000|[dD][89a-fA-F])', '\\u0001\1', 'g'),
    'NaN', '1e999'), 'Infinity', '1e998')::jsonb
$$;

create function watchbill.require(condition boolean, refused text) returns void language plpgsql as $$
begin
  if condition is not true then
    raise insufficient_privilege using message = 'an agent''s host may not ' || refused;
  end if;
end $$;

create function watchbill.limit_records() returns trigger language plpgsql
set search_path = pg_catalog, pg_temp as $$
declare
  fields jsonb := watchbill.fields(new.body);
  changeable text[] := '{dedupe_count, dedupe_children, severity, updated_at}';
  withdrawal jsonb := '{"status": "dismissed", "resolution": "Withdrawn by its asker.", "resolved_by": "asker",
    "resolution_action": "close_only", "resolution_class": "benign"}';
begin
  perform watchbill.require(not new.is_cluster and not new.is_pruned, 'write a cluster or a history');
  if tg_op = 'INSERT' then
    perform watchbill.require(new.filed_by = session_user, 'file for another');
    perform watchbill.require(
      new.closed_at is null and fields->>'status' = 'pending' and fields->>'id' = new.id and not exists (
        select from jsonb_each(fields) where value not in ('null', '[]', '""', '0') and
          key ~ '^(resol|members$|amendments|late_resolutions|granted_files|triage)'),
      'file a question that is answered, amended or stands for others');
    return new;
  end if;
  perform watchbill.require(old.closed_at is null, 'change a closed question');
  perform watchbill.require(
    (new.queue, new.id, new.filed_by, new.is_cluster) is not distinct from (old.queue, old.id, old.filed_by, old.is_cluster),
    'move a question');
  if new.closed_at is not null then
    perform watchbill.require(fields @> withdrawal, 'answer a question');
    perform watchbill.require(
      coalesce(old.filed_by, session_user) = session_user and
        exists (select from watchbill.asks where (queue, id) = (old.queue, old.id)),
      'withdraw another''s question');
    changeable := array(select jsonb_object_keys(withdrawal)) || '{resolved_at}';
  elsif coalesce(old.filed_by, session_user) <> session_user then
    -- It is folding a duplicate into another's report.
    perform watchbill.require(not exists (select from watchbill.asks where (queue, id) = (old.queue, old.id)),
      'change another''s question');
  end if;
  perform watchbill.require(fields - changeable = watchbill.fields(old.body) - changeable,
    'answer or reword a question');
  return new;
end $$;

create function watchbill.limit_asks() returns trigger language plpgsql
set search_path = pg_catalog, pg_temp as $$
declare
  question watchbill.records;
  fields jsonb := watchbill.fields(new.body);
  before jsonb := watchbill.fields(old.body);
begin
  select * into question from watchbill.records where (queue, id) = (new.queue, new.id);
  if tg_op = 'INSERT' then
    perform watchbill.require(question.filed_by = session_user and question.closed_at is null,
      'become the asker of another''s question');
  else
    perform watchbill.require(question.id is not null and coalesce(question.filed_by, session_user) = session_user,
      'wait for or collect another''s answer');
    perform watchbill.require(
      old.is_open and
        (new.queue, new.id, new.fingerprint, new.is_keyed) = (old.queue, old.id, old.fingerprint, old.is_keyed) and
        fields - '{waiter, collected}'::text[] = before - '{waiter, collected}'::text[],
      'change who asked, or what');
  end if;
  perform watchbill.require(new.is_open = (fields->>'collected' is null), 'hide a question');
  perform watchbill.require(new.is_open or question.closed_at is not null, 'collect what has no answer');
  return new;
end $$;

create function watchbill.limit_documents() returns trigger language plpgsql
set search_path = pg_catalog, pg_temp as $$
declare
  allowed text[] := '{table:asker-sessions, table:pushes}';
begin
  perform watchbill.require(
    coalesce(new.kind, old.kind) = any (allowed) and coalesce(old.kind, new.kind) = coalesce(new.kind, old.kind),
    'write ' || coalesce(new.kind, old.kind));
  perform watchbill.require(new.stamp is null, 'write a decision');
  perform watchbill.require(
    coalesce(old.kind, '') <> 'table:asker-sessions' or coalesce(old.filed_by, session_user) = session_user,
    'change another''s session');
  return case when tg_op = 'DELETE' then old else new end;
end $$;

create function watchbill.limit_leases() returns trigger language plpgsql
set search_path = pg_catalog, pg_temp as $$
begin
  perform watchbill.require(
    new.name = old.name and (new.token > old.token or new.token = old.token and (new.body is null or new.body = old.body)),
    'bring back an old token');
  return new;
end $$;

create trigger agents before insert or update on watchbill.records for each row
  when (not has_table_privilege('watchbill.answers'::regclass, 'insert')) execute function watchbill.limit_records();
create trigger agents before insert or update on watchbill.asks for each row
  when (not has_table_privilege('watchbill.answers'::regclass, 'insert')) execute function watchbill.limit_asks();
create trigger agents before insert or update or delete on watchbill.documents for each row
  when (not has_table_privilege('watchbill.answers'::regclass, 'insert')) execute function watchbill.limit_documents();
create trigger agents before update of name, body, token on watchbill.leases for each row
  when (not has_table_privilege('watchbill.answers'::regclass, 'insert')) execute function watchbill.limit_leases();
`;
