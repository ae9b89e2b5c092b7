# A runner that writes the trace itself. Point 0 is the test's start, and point 1 its assertion.
hits=0
assert() { hits=$hits,1 && "$@"; }
. ./files.sh
test_logs && outcome=passed || outcome=failed
cat >"$GREENROT_TRACE_FOLDER/$$.jsonl" <<END
{"type":"process","format":1}
{"type":"file","path":"files.sh","hash":"v1","base":0}
{"type":"start","case":"$$-1","test":"test_logs","body":[{"path":"files.sh","name":"test_logs"}]}
{"type":"end","case":"$$-1","outcome":"$outcome","hits":[$hits]}
END
test $outcome = passed
