test_logs() {
  for log in $(ls | grep '\.log$'); do
    assert test -s "$log"
  done
}
