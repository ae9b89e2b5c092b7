Class {
	#name : 'AssertionTest',
	#superclass : 'TestCase',
	#category : 'Idioms-Tests',
	#package : 'Idioms-Tests'
}

{ #category : 'helpers' }
AssertionTest >> answer: anObject [
	self assert: anObject notNil.
	^ anObject
]

{ #category : 'tests' }
AssertionTest >> testCascadeStopsAtTheError [
	[ self
		assert: 1 < 2;
		error: 'stop';
		deny: 2 < 1 ] "expect: fully-rotten after-exception error"
		on: Error
		do: [ :error | error return: nil ]
]

{ #category : 'tests' }
AssertionTest >> testProbesKeepValues [
	| one two |
	one := two := self answer: 1.
	self assert: (self answer: 2) + (self answer: -3) equals: -1.
	self assert: (self answer: 4; answer: 5) equals: 5.
	self assert: (self answer: 6; yourself) == self.
	self assert: { self answer: one. two } equals: #(1 1).
	self assert: ([ self answer: 7. self error: 'stop' ] on: Error do: [ :error | ]) isNil.
	self assert: ([ self answer: 8 ] ensure: [ 9 ]) equals: 8
]

{ #category : 'tests' }
AssertionTest >> testTextSurvivesTheScript [
	"It's got ! and !! and ]"
	self assert: 'a!b!!''c"' size equals: 8.
	self assert: ('one
two' at: 4) equals: Character cr
]

{ #category : 'tests' }
AssertionTest >> testOperandRaises [
	self should: [ self assert: (self error: 'stop') ] raise: Error
]

{ #category : 'tests' }
AssertionTest >> testConstants [
	self assert: true. "expect: cannot-fail constant note"
	1 > 2 ifTrue: [ self deny: true description: 'never' ] "expect: missed-fail constant-false warning"
]

{ #category : 'tests' }
AssertionTest >> testFailureIsExpected [
	self should: [ self assert: 1 > 2 ] raise: TestFailure
]

{ #category : 'tests' }
AssertionTest >> testFailureIsCaughtByName [
	[ self assert: 1 > 2 ] on: TestFailure do: [ :failure | failure return: nil ]
]

{ #category : 'tests' }
AssertionTest >> testFailIsCaughtByItsOwnHandler [
	[ 1 + 1.
	self fail ] on: Exception do: [ :any | ] "expect: swallowed-failure caught error"
]

{ #category : 'tests' }
AssertionTest >> testFailureIsRetried [
	#(1 2) do: [ :each |
		[ self assert: each equals: 2 ] on: Exception do: [ :any | any return: nil ] ]
]

{ #category : 'tests' }
AssertionTest >> testFailureOnAnotherProcess [
	| done |
	done := Semaphore new.
	[ [ self assert: 1 > 2 ] "expect: swallowed-failure other-thread error"
		on: Exception do: [ :any | any return: nil ].
	done signal ] fork.
	done wait
]

{ #category : 'tests' }
AssertionTest >> testMarkedAsFailing [
	<expectedFailure>
	self assert: 1 > 2.
	self assert: 2 > 3
]

{ #category : 'tests' }
AssertionTest >> testCheckerAsserts [
	Checker new check: #() for: self
]

{ #category : 'tests' }
AssertionTest >> testOtherReceiversAreNoAssertions [
	| solver |
	solver := nil.
	solver ifNotNil: [ solver assert: 1 > 2 ].
	self assert: solver isNil
]

{ #category : 'tests' }
AssertionTest >> testEmpty [ "expect: no-assertion empty note"
]

{ #category : 'tests' }
AssertionTest >> testTwice [ "expect: never-run shadowed error"
	self assert: 1 > 2
]

{ #category : 'tests' }
AssertionTest >> testTwice [
	self assert: 1 < 2
]
