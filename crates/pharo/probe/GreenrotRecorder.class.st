"
What instrumented methods talk to, as the global GreenrotProbe. It notes the points that were hit
and the assertions that failed, until they are taken.
"
Class {
	#name : #GreenrotRecorder,
	#superclass : #Object,
	#instVars : [
		'lastRounds',
		'round',
		'hits',
		'failures',
		'lastFailure',
		'testProcess'
	],
	#category : #Greenrot
}

{ #category : #accessing }
GreenrotRecorder >> points: count [
	lastRounds := Array new: count.
	round := 0.
	self takeFailures
]

{ #category : #probes }
GreenrotRecorder >> hit: point [
	"A linked list grows without a message send, so another process cannot come in between."
	(lastRounds at: point + 1) == round ifTrue: [ ^ self ].
	hits := { point. hits }.
	lastRounds at: point + 1 put: round
]

{ #category : #probes }
GreenrotRecorder >> then: value [
	^ value
]

{ #category : #probes }
GreenrotRecorder >> after: value hit: point [
	self hit: point.
	^ value
]

{ #category : #probes }
GreenrotRecorder >> check: point do: anAssertion [
	self hit: point.
	^ self watch: point do: anAssertion
]

{ #category : #probes }
GreenrotRecorder >> watch: point do: anAssertion [
	| failed value |
	failed := false.
	value := anAssertion on: TestFailure do: [ :failure |
		failed := true.
		self note: failure at: point.
		failure pass ].
	(failed or: [ failures isEmpty ]) ifFalse: [ failures removeKey: point ifAbsent: [ nil ] ].
	^ value
]

{ #category : #private }
GreenrotRecorder >> note: failure at: point [
	"A failure passes through every assertion around it, and belongs to the innermost."
	failure == lastFailure ifTrue: [ ^ self ].
	lastFailure := failure.
	failures at: point put: {
		'at' -> point.
		'message' -> (self shorten: [ failure messageText ]).
		'other_thread' -> (Processor activeProcess ~~ testProcess) }
]

{ #category : #accessing }
GreenrotRecorder >> shorten: aBlock [
	"The text comes from the code under test, so making it may raise."
	^ [
		| text |
		text := aBlock value.
		text isString ifFalse: [ text := text printString ].
		text copyFrom: 1 to: (text size min: 2000) ]
		on: Error
		do: [ :error | error return: 'no message' ]
]

{ #category : #accessing }
GreenrotRecorder >> takeHits [
	| link taken |
	link := hits.
	hits := nil.
	round := round + 1.
	taken := OrderedCollection new.
	[ link isNil ] whileFalse: [
		taken addFirst: link first.
		link := link last ].
	^ taken
]

{ #category : #accessing }
GreenrotRecorder >> takeFailures [
	| taken |
	taken := failures.
	failures := Dictionary new.
	lastFailure := nil.
	testProcess := Processor activeProcess.
	^ taken
]
