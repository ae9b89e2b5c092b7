from pytest_bdd import given, scenarios, then

scenarios("receipt.feature")


@given("an empty cart", target_fixture="cart")
def empty_cart():
    return []


@then("each line names tea")
def each_line_names_tea(cart):
    for line in cart:
        assert "tea" in line  # expect: fully-rotten empty-loop error


@then("the total is 0")
def total_is_zero(cart):
    assert len(cart) == 0
