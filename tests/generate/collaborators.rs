//! Application code: injected collaborators, builders and records.

use crate::harness::{compile, one_class, small};
use crate::support::{Project, run, tool};

const MOCKITO: [&str; 4] = ["mockito-core", "byte-buddy", "byte-buddy-agent", "objenesis"];

fn shop() -> Project {
    let project = Project::sample("generate-service");
    compile(&project, "src", "classes");
    project
}

#[test]
fn a_service_gets_mocks_whose_answers_lead_through_every_branch() {
    let libraries = [&MOCKITO[..], &["assertj-core"]].concat();
    let suite = small(&shop(), &libraries, "shop.Checkout --budget 3000evals");
    assert_eq!(suite.goals("line"), (16, 16));
    suite
        .assert_none_dropped()
        .assert_holds("private final Orders orders = mock(Orders.class);")
        .assert_holds("private final Checkout checkout = new Checkout(orders, bank);")
        .assert_holds(r#"when(bank.charge("customer", 2)).thenReturn(true);"#)
        .assert_holds("doThrow(new IOException(")
        .assert_holds("verify(orders).save(order);")
        .assert_holds(r#"isEqualTo("declined");"#)
        .assert_holds(r#".hasMessage("no such order");"#);
    for unwanted in ["null", "NullPointer", "assertEquals", "verify(orders).findById"] {
        suite.assert_lacks(unwanted);
    }
    assert_eq!(suite.source.matches("new Checkout(").count(), 1);
}

#[test]
fn fields_are_injected_once_for_all_tests_and_a_class_is_mocked_too() {
    let suite = small(&shop(), &MOCKITO, "shop.Reminders --budget 3000evals --framework junit4");
    suite
        .assert_none_dropped()
        .assert_holds("@Before\n    public void setUp() {")
        .assert_holds("reminders.mailer = mailer;")
        .assert_holds(r#"verify(mailer).send("customer", "please pay");"#)
        .assert_lacks("->");
    assert_eq!(suite.source.matches(r#"setField(reminders, "orders", orders);"#).count(), 1);
}

#[test]
fn without_mockito_the_collaborators_are_small_fakes() {
    small(&shop(), &[], "shop.Checkout --budget 3000evals")
        .assert_none_dropped()
        .assert_holds("class OrdersStub implements Orders {")
        .assert_holds("new BankStub(true)")
        .assert_holds(r#"assertEquals("paid", "#)
        .assert_holds(r#"assertEquals("already paid", "#)
        .assert_lacks("mockito")
        .assert_lacks("NullPointer");
}

#[test]
fn a_builder_is_called_in_one_chain() {
    small(&shop(), &[], "shop.Parcel --budget 6000evals")
        .assert_none_dropped()
        .assert_holds(r#"Parcel.builder().grams(1000).city("city").build()"#)
        .assert_holds("void buildReportsCityIsMissing()");
}

#[test]
fn a_records_own_code_is_tested_and_the_compilers_is_not() {
    let source = "public record Money(String currency, long cents) {\n\
        public Money { if (cents < 0) throw new IllegalArgumentException(\"negative amount\"); } }";
    let project = Project::empty().with("Money.java", source);
    run(project.command(tool("java/jdk17/bin/javac")).args(["-g", "-d", "classes", "Money.java"]))
        .assert_code(0);
    small(&project, &[], "Money --budget 2000evals")
        .assert_holds("void newMoneyReportsNegativeAmountForNegativeCents()")
        .assert_holds(".cents()")
        .assert_lacks("hashCode")
        .assert_lacks(".equals(");
}

#[test]
fn an_argument_that_varies_is_matched_by_any() {
    let source = "interface Rates { int at(long millis); }\n\
        public class Quote { private final Rates rates; Quote(Rates rates) { this.rates = rates; }\n\
        public int of(int count) { return count * rates.at(System.currentTimeMillis()); } }";
    small(&one_class("Quote", source), &MOCKITO, "Quote --budget 1000evals")
        .assert_none_dropped()
        .assert_holds("when(rates.at(anyLong()))");
}
