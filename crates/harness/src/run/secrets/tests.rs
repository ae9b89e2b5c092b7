use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Secrets;

fn masked(line: &str) -> String {
    let command = shlex::split(line).unwrap();
    Secrets::of(&command, std::iter::empty()).in_command(&command).join(" ")
}

#[test]
fn a_secret_is_known_by_its_name_or_its_shape() {
    let cases = [
        ("env API_TOKEN=abc 'DB_PASSWORD=a b' pytest", "env API_TOKEN=*** DB_PASSWORD=*** pytest"),
        ("pytest --api-key abc --db-password=x -q", "pytest --api-key *** --db-password=*** -q"),
        ("mvn -Dsonar.token=x -PsigningKey=y test", "mvn -Dsonar.token=*** -PsigningKey=*** test"),
        ("mvn -DargLine=-Dsecret=x", "mvn -DargLine=-Dsecret=***"),
        (
            "sh -c 'TOKEN=\"a b\" pytest --token x; ls'",
            "sh -c TOKEN=\"***\" pytest --token ***; ls",
        ),
        ("env DB=postgres://me:p@ss@db/x", "env DB=postgres://me:***@db/x"),
        ("t --url http://a/?x=1&token=abc&y=2", "t --url http://a/?x=1&token=***&y=2"),
        ("t -H 'Authorization: Bearer abcd.efgh'", "t -H Authorization: Bearer ***"),
        ("env SHOP=4f9a1c77b2e04d55aa31 t", "env SHOP=*** t"),
        (
            "env PASS=a DB_PW=b API_KEYS=c TOKEN_HUB=d t",
            "env PASS=*** DB_PW=*** API_KEYS=*** TOKEN_HUB=*** t",
        ),
        ("env 'DB_PASSWORD=$uper' mvn -Dpass=x", "env DB_PASSWORD=*** mvn -Dpass=***"),
        ("env DB=postgres://me:ab/cd@db/x", "env DB=postgres://me:***@db/x"),
        ("env 'DB=Server=a;Pwd=b;Port=1'", "env DB=Server=a;Pwd=***;Port=1"),
        ("env 'O=-Ddb.password=a&b -Dx=1'", "env O=-Ddb.password=*** -Dx=1"),
        (r#"t '{"password": "a b"}'"#, r#"t {"password": "***"}"#),
    ];
    for (line, expected) in cases {
        assert_eq!(masked(line), expected);
    }
}

#[test]
fn an_ordinary_command_stays_as_it_is() {
    let lines = [
        "python -m pytest tests/test_token.py -k password --no-auth -x",
        "env PYTHONPATH=src DJANGO_SETTINGS_MODULE=shop.settings_2024_test pytest",
        "mvn -Dtest=Base64Utf16TokenizerTest -Dskip.auth=true test",
        "sh -c TOKEN=$TOKEN",
        "t --url http://localhost:8080/users/@me --keyword tea -Dtokenizer=plain",
    ];
    for line in lines {
        assert_eq!(masked(line), line);
    }
}

#[test]
fn a_message_loses_inherited_secrets_also_where_they_are_cut_short() {
    let variables =
        [("CI_TOKEN", "q81hZr0PwXk3mN5tLc92"), ("HOME", "/home/tea"), ("USE_AUTH", "yes")];
    let secrets = Secrets::of(&[], variables.into_iter().map(|(a, b)| (a.into(), b.into())));
    let message = "yes: 'q81hZr0PwX...3mN5tLc92' in /home/tea";
    assert_eq!(secrets.in_text(message), "yes: '***...***' in /home/tea");
}

#[test]
fn a_key_that_starts_with_a_slash_is_no_path() {
    let variables = [("AWS_SECRET_ACCESS_KEY", "/JalrXUtnFEMI/K7MDENG"), ("PWD", "/usr/share")];
    let secrets = Secrets::of(&[], variables.into_iter().map(|(a, b)| (a.into(), b.into())));
    assert_eq!(secrets.in_text("/JalrXUtnFEMI/K7MDENG in /usr/share"), "*** in /usr/share");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_password_survives(password in "[A-Zé!#%][A-Zé!#% =]{5,20}", around in "[a-zé =\"']{0,12}") {
        let command = [around.clone(), format!("--password={password}")];
        let secrets = Secrets::of(&command, std::iter::empty());
        prop_assert_eq!(&secrets.in_command(&command)[1], "--password=***");
        let message = secrets.in_text(&format!("{around}{password}{around}"));
        prop_assert!(!message.contains(&password));
    }
}
