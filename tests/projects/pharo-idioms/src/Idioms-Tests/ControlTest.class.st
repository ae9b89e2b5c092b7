Class {
	#name : 'ControlTest',
	#superclass : 'TestCase',
	#category : 'Idioms-Tests',
	#package : 'Idioms-Tests'
}

{ #category : 'tests' }
ControlTest >> testAndIsCutShort [
	| flag |
	flag := false.
	flag and: [ self assert: flag. true ] "expect: context-dependent branch-not-taken warning"
]

{ #category : 'tests' }
ControlTest >> testNilChoosesTheOtherBranch [
	nil
		ifNil: [ self assert: 1 < 2 ]
		ifNotNil: [ :it | self assert: it ] "expect: context-dependent other-branch-asserted note"
]

{ #category : 'tests' }
ControlTest >> testEnvironmentDecides [
	(Smalltalk includesKey: #NoSuchGlobal) ifTrue: [
		self assert: 1 < 2 ] "expect: context-dependent environment warning"
]

{ #category : 'tests' }
ControlTest >> testKeyIsAbsent [
	| table |
	table := Dictionary new.
	table at: #key ifPresent: [ :value |
		self assert: value ] "expect: context-dependent branch-not-taken warning"
]

{ #category : 'tests' }
ControlTest >> testDetectFindsNothing [
	#() detect: [ :each | self assert: each. true ] "expect: fully-rotten empty-loop error"
		ifNone: [ self assert: 1 < 2 ]
]

{ #category : 'tests' }
ControlTest >> testWhileNeverStarts [
	| count |
	count := 0.
	[ self assert: count equals: 0. count > 0 ] whileTrue: [
		self deny: count = 0 ] "expect: fully-rotten empty-loop error"
]

{ #category : 'tests' }
ControlTest >> testLoopThatWaits [
	| count |
	count := 0.
	[ count > 0 ] whileTrue: [
		Processor yield.
		self deny: count = 0 ]. "expect: fully-rotten empty-loop note"
	self assert: count equals: 0
]

{ #category : 'tests' }
ControlTest >> testReturnFromALoop [
	#(1 2) do: [ :each | each = 1 ifTrue: [ ^ each + 1 ] ].
	self assert: 1 < 2 "expect: missed-skip early-return warning"
]

{ #category : 'tests' }
ControlTest >> testReturnFromAStoredBlock [
	| leave |
	leave := [ ^ self ].
	leave value.
	self assert: 1 < 2 "expect: missed-skip early-return warning"
]

{ #category : 'tests' }
ControlTest >> testReturnAfterAsserting [
	| flag |
	flag := true.
	flag ifTrue: [ ^ self assert: flag ].
	self deny: flag "expect: context-dependent other-branch-asserted note"
]

{ #category : 'tests' }
ControlTest >> testValueOfAReturnRaises [
	[ ^ self error: 'no value' ] on: Error do: [ :error | error return: nil ].
	self assert: 1 < 2
]

{ #category : 'tests' }
ControlTest >> testExitSkipsTheRest [
	| flag |
	flag := true.
	[ :exit |
		flag ifTrue: [ exit value ].
		self assert: flag ] valueWithExit "expect: context-dependent branch-not-taken warning"
]

{ #category : 'tests' }
ControlTest >> testEnsureRunsAfterAnError [
	self
		should: [ [ self error: 'stop' ] ensure: [ self assert: 1 < 2 ] ]
		raise: Error
]

{ #category : 'tests' }
ControlTest >> testExceptionIsInspected [
	self
		should: [ self error: 'stop' ]
		raise: Error
		withExceptionDo: [ :error | self assert: error messageText equals: 'stop' ]
]

{ #category : 'tests' }
ControlTest >> testFailGuardsTheHandler [
	[ self error: 'stop'. self fail ] on: Error do: [ :error | self assert: error notNil ]
]

{ #category : 'tests' }
ControlTest >> testHandlerThatOnlyFails [
	[ 1 + 1 ] on: Error do: [ :error | self fail: 'unexpected' ].
	self assert: 1 < 2
]

{ #category : 'tests' }
ControlTest >> testCallbackIsCalled [
	| callback |
	callback := [ :value | self assert: value equals: 1 ].
	callback value: 1
]

{ #category : 'tests' }
ControlTest >> testCallbackIsDropped [
	OrderedCollection with: [ :value |
		self assert: value equals: 1 ] "expect: fully-rotten never-called error"
]

{ #category : 'tests' }
ControlTest >> testReturnFromTheArgumentOfAnAssertion [
	self assert: (#(7) indexOf: 7 ifAbsent: [ ^ false ]) equals: 1.
	self assert: (#(7) indexOf: 8 ifAbsent: [ ^ false ]) "expect: missed-skip early-return warning"
]

{ #category : 'tests' }
ControlTest >> testOptionalClassIsAbsent [
	self assert: 1 < 2.
	self class environment at: #NoSuchGlobal ifPresent: [ :class |
		self assert: class isClass ] "expect: context-dependent environment note"
]
