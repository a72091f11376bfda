use crate::secret::known::Known;
use crate::secret::spans;

/// `«…»` marks what must be hidden. Everything else must stay.
#[track_caller]
fn check(samples: &[&str]) {
    let wrong = samples.iter().filter_map(|sample| {
        let given = sample.replace(['«', '»'], "");
        let mut marked = given.clone();
        for span in spans::find(&given, &Known::default()).iter().rev() {
            marked.insert(span.range.end, '»');
            marked.insert(span.range.start, '«');
        }
        (marked != *sample).then(|| format!("expected {sample:?}\n   found {marked:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "\n{wrong}");
}

#[test]
fn assignments_of_every_language() {
    check(&[
        "A=1\nDB_PASSWORD_STAGE=«two words»\nB=2",
        "export API_KEY='«a b»' OTHER=1",
        "'password' => '«abc»',",
        ":secret_key => \"«abc»\"",
        "token := \"«abc»\"",
        "if [ \"$PASSWORD\" == \"«abc»\" ]; then",
        "$cfg['db']['password'] = '«abc»';",
        "define('DB_PASSWORD', '«abc»');",
        "os.environ.setdefault(\"API_TOKEN\",\"«abc»\")",
        "ENV DB_PASSWORD «abc»",
        "requirepass «abc»",
        "docker run -e \"DB_PASSWORD=«a b»\" -e A=1",
        "curl -H \"X-Api-Key:«Zq1w7Kp3vXm2Rt»\" x",
        "echo {\"password\":\"«abc»\",\"user\":\"app\"}",
        r#"echo "{\"password\": \"«abc»\"}""#,
        "api_tokens = [\"«abc»\", \"«def»\"]",
        "x = {\"value\": \"«abc»\", \"name\": \"API_TOKEN\"}, {\"value\": \"b\", \"name\": \"B\"}",
        "<add key=\"ApiKey\" value=\"«abc»\"/><add key=\"A\" value=\"b\"/>",
        "<db><password>«abc»</password><user>app</user></db>",
        "<AdministratorPassword>\n <Value>«abc»</Value>",
        "<name>fs.secret.key</name> <value>«abc»</value>",
        "DB_PASSWORD ?= «abc»",
        "token = os.getenv(\"API_TOKEN\", \"«a1b2c3d4»\")",
        "$user.SetPassword(\"«a1b2c3d4»\")",
        "https://a.test/api/f?code=«Zq1w7Kp3vXm2Rt»&page=2",
        "run OPENAI_KEY=«a1b2c3d4e5» AUTH=basic",
        "-----BEGIN EC PRIVATE KEY-----\n«abc\ndef»\n-----END EC PRIVATE KEY-----\nx",
    ]);
}

#[test]
fn a_value_is_hidden_whole() {
    check(&[
        "export DB_PASSWORD=«ab&cd;ef=gh»\nrun",
        "export DB_PASSWORD=«(abc» A_TOKEN=«[abc» B_TOKEN=«{abc» C_TOKEN=«${abc»",
        "export DB_PASSWORD=«ab'cd»\nrun",
        "run DB_PASSWORD='«it'\"'\"'s»' now",
        "run DB_PASSWORD=«a\\ b» now",
        "run DB_PASSWORD=\"«one\ntwo»\" now",
        "run DB_PASSWORD=«ab\\\n  cd» now",
        "run DB_PASSWORD=«${X:-fallback}» now",
        "password = \"\"\"\n«one\ntwo»\n\"\"\"\nx",
        "password = <<-EOT\n  «one EOT\n  two»\n  EOT\nx",
        "$Password = @\"\n«one»\n\"@\nx",
        "jdbc:oracle:thin:app/«abc»@db:1521/x",
        &format!("run AUTH=«{}» key=«{}»", "a1".repeat(900), "Zq1w".repeat(900)),
        &format!("a=1;Pwd=«{};;x»;Port=1", "a".repeat(900)),
        "Server=db;Pwd=«x;1 y»;Port=1",
        "https://x.test/?a=1&token=«a&b»&page=2",
        "helm --set a=1,db.password=«x,y»,b=2",
        "postgres://app:«p@s/s?#»@db/x",
        "redis://:«abc»@cache:6379",
        "app:«a/b@c»@tcp(db:3306)/x",
        "https://«0123456789abcdef0123»@git.test/x",
    ]);
}

#[test]
fn commands() {
    check(&[
        "--password «abc»",
        "login \\\n\t--password «abc» \\\n\t--user x",
        "login --password \\\n  «abc»",
        "tool -token '«a b»' -v",
        "CMD [\"tool\", \"--password\", \"«abc»\", \"--user\", \"x\"]",
        "curl -u admin:«abc» x",
        "/usr/bin/curl -sSu 'admin:«a b»' x",
        "curl --user=admin:«abc» x",
        "curl -H 'authorization: bearer «abc»' x",
        "send Bearer «abc123def456» now",
        "mysql -u root -p«abc» shop",
        "sh -c \"sshpass -p «abc» ssh host\"",
        "docker login -u app -p «abc» registry.test",
        "redis-cli -h cache -a «abc» ping",
        "net user admin «abc» /add",
        "echo 'root:«a b»' | sudo chpasswd",
        "echo -n «abc» | docker login --password-stdin",
        "chpasswd <<< \"root:«abc»\"",
        "echo \"«abc»\" > /etc/app/db_password",
        "cat > ~/.pgpass <<EOF\n«db:5432:*:app:abc»\nEOF",
        "rootpw «abc»",
        "CREATE USER app IDENTIFIED BY '«abc»';",
        "ALTER ROLE app WITH PASSWORD '«it''s»';",
        "$p = ConvertTo-SecureString \"«abc»\" -AsPlainText",
        "aws ssm put-parameter --name /db/password --value «abc»",
        "aws configure set aws_secret_access_key «abc»",
        "openssl rsa -passin pass:«abc» -in a.pem",
        "machine git.test login app password «abc»",
    ]);
}

#[test]
fn yaml() {
    check(&[
        "  token: |\n    «abc\n    def»\n  port: 1",
        "password: «one\n  two»\nport: 1",
        "\"password\": \"«one\n  two»\"\n\"port\": 1",
        "- name: API_TOKEN\n  value: «abc»\n- name: A\n  value: b",
        "- value: b\n  name: A\n- value: «abc»\n  name: API_TOKEN\n- value: c\n  name: C",
        "passwords:\n- «abc»\n- «def»\nusers:\n- app",
        "args:\n  - --password\n  - «abc»\n  - --verbose",
        "data:\n  url: «abc»\nkind: Secret\nmetadata:\n  name: app\n---\nkind: ConfigMap\ndata:\n  url: b",
        "files:\n- content: |\n    kind: Secret\n    stringData:\n      a: |\n        «b\n        c»\n  path: /x",
        "- path: /etc/app/token\n  content: «abc»\n- path: /bin/get-token.sh\n  content: run",
        "chpasswd:\n  list: |\n    «root:abc»\n  expire: false",
    ]);
}

#[test]
fn near_misses_stay() {
    check(&[
        "arn:aws:secretsmanager:eu-west-1:123456789012:secret:db-Ab12Cd",
        "SECRET_ARN=x TOKEN=$TOKEN A_TOKEN=${A} B_TOKEN=$(cat /run/token) C_TOKEN=%C%",
        "use_token: true\ntoken: {{ .Values.token }}\nauth: basic\nsecrets: []",
        "image: ghcr.io/external-secrets/external-secrets:v0.9.11",
        "run token:v1.2.3 and vault-secret:2026.1",
        "https://registry.test:5000/app@sha256:0123456789abcdef",
        "ssh://git@git.test/a/b.git https://cdn.test/@scope/package",
        "docker run --name mongo -p 27017:27017 mongo",
        "useradd app && mkdir -p /srv/app",
        "docker run -u 1000:1000 app",
        "tool --password-file /run/a --token --verbose --no-password x",
        "adduser --disabled-password app; echo done > /var/log/token.log",
        "app ALL=(ALL) NOPASSWD: /usr/bin/systemctl restart app",
        "TOKEN=`curl -s x`\nPASSWORD=\"$(get --name \"/prod/db\")\"",
        "token = response.json()[\"access_token\"]\nconst secret = event.body;\n$token = Get-Token",
        "CREDENTIALS=/var/run/key.json\nTOKEN_SERVICE_SG=sg-0123456789abcdef0\nTOKEN_CIDRS=10.0.0.0/8",
        "external-secrets:\n  image:\n    tag: v0.9.11\nauth:\n  existingSecret: db-auth",
        "MasterUserPassword: !Ref DBPassword",
        "kubectl create secret generic app",
        "Rotates the password every 30 days, as identified by tags. Basic tier.",
        "resource \"random_password\" \"db\" {",
        "secretKeyRef:\n  name: app\n  key: url\nimagePullSecrets:\n- name: registry",
        "ssh_key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIx7Kp3vXm2Rt app",
    ]);
}
