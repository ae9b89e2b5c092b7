//! Checks that are called on the result of another call, whose class only the compiler knows.
//!
//! They are recognized by name, in files that import something from their library.

use super::{Patterns, fits};

struct Row {
    packages: Patterns,
    /// If this is not empty, one of these calls must come earlier in the chain.
    after: Patterns,
    /// None of these calls may come earlier: they start a stub, whose checks run later.
    not_after: Patterns,
    checks: Patterns,
}

const fn row(packages: Patterns, after: Patterns, checks: Patterns) -> Row {
    Row { packages, after, not_after: &[], checks }
}

#[rustfmt::skip]
const TABLE: &[Row] = &[
    // MockMvc, but not MockRestServiceServer.
    Row { not_after: &["expect"], ..row(&["org.springframework.test.web.*"], &[], &["andExpect", "andExpectAll"]) },
    // WebTestClient and RestTestClient.
    row(&["org.springframework.test.web.*"], &[],
        &["expectStatus", "expectHeader", "expectCookie", "expectBody", "expectBodyList", "expectAll"]),
    row(&["io.restassured.*", "com.jayway.restassured.*"], &["then"],
        &["statusCode", "statusLine", "body", "header", "headers", "cookie", "cookies", "contentType", "time", "spec"]),
    // StepVerifier.
    row(&["reactor.test.*"], &[], &["verifyComplete", "verifyError*", "verifyTimeout", "verifyThenAssertThat"]),
    row(&["reactor.test.*"], &["expect*", "then*", "consume*"], &["verify"]),
    // TestObserver, TestSubscriber, TestPublisher, AssertSubscriber and TestContext.
    row(&["io.reactivex.*", "rx.*", "reactor.test.*", "io.smallrye.mutiny.*", "io.vertx.ext.unit.*"], &[], &["assert*"]),
    row(&["org.awaitility.*", "com.jayway.awaitility.*"], &[], &["until*"]),
    row(&["nl.jqno.equalsverifier.*", "com.jparams.verifier.*"], &["forClass*", "forPackage", "forExamples"], &["verify"]),
    row(&["com.google.common.testing.*"], &[], &["testEquals"]),
    row(&["com.codeborne.selenide.*"], &[], &["should", "shouldBe", "shouldHave", "shouldNot*"]),
    row(&["com.tngtech.archunit.*"], &["should*"], &["check"]),
];

pub fn may_know(method: &str) -> bool {
    TABLE.iter().any(|row| fits(row.checks, method))
}

/// Whether the last call of this chain is a check.
pub fn ends_in_a_check<'a>(chain: &[&str], imports: impl Iterator<Item = &'a str> + Clone) -> bool {
    let Some((last, earlier)) = chain.split_last() else { return false };
    let follows = |calls: Patterns| earlier.iter().any(|call| fits(calls, call));
    TABLE.iter().filter(|row| fits(row.checks, last)).any(|row| {
        (row.after.is_empty() || follows(row.after))
            && !follows(row.not_after)
            && imports.clone().any(|import| fits(row.packages, &format!("{import}.")))
    })
}

/// A package; the class and the calls that begin a check of it; and the calls that end one.
#[rustfmt::skip]
const BEGINNINGS: &[(&str, &str, Patterns, Patterns)] = &[
    ("reactor.test", "StepVerifier", &["create", "withVirtualTime"], &["verify*"]),
    ("nl.jqno.equalsverifier", "EqualsVerifier", &["forClass*", "simple"], &["verify", "report"]),
    ("org.awaitility", "Awaitility", &["await"], &["until*"]),
];

/// The package of the library, if these calls on `class` begin one of its checks and never end it.
pub fn unfinished_in(class: &str, chain: &[&str]) -> Option<&'static str> {
    let row = BEGINNINGS.iter().find(|(_, own, starts, _)| {
        // Only `await` is commonly imported statically.
        (class == *own || (class.is_empty() && chain.len() > 1 && chain[0] == "await"))
            && fits(starts, chain[0])
    });
    row.filter(|(.., ends)| !chain.iter().any(|it| fits(ends, it))).map(|it| it.0)
}
