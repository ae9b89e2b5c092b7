"
The result of one test. It also keeps the reason why the test did not pass, which SUnit drops.
SUnit has the exception itself report the defect, so the exception is the sender.
"
Class {
	#name : #GreenrotResult,
	#superclass : #TestResult,
	#instVars : [
		'greenrotReason'
	],
	#category : #Greenrot
}

{ #category : #adding }
GreenrotResult >> addError: aTestCase [
	self blame: thisContext sender receiver.
	^ super addError: aTestCase
]

{ #category : #adding }
GreenrotResult >> addFailure: aTestCase [
	self blame: thisContext sender receiver.
	^ super addFailure: aTestCase
]

{ #category : #adding }
GreenrotResult >> blame: anObject [
	(greenrotReason isNil and: [ anObject isKindOf: Exception ]) ifFalse: [ ^ self ].
	greenrotReason := anObject class name , ': ' , (GreenrotProbe shorten: [ anObject messageText ])
]

{ #category : #accessing }
GreenrotResult >> reason [
	greenrotReason ifNotNil: [ :reason | ^ reason ].
	^ self unexpectedPassCount > 0 ifTrue: [ 'it was expected to fail, and passed' ] ifFalse: [ '' ]
]

{ #category : #accessing }
GreenrotResult >> outcome [
	"Not #passedCount or #hasPassed: both take in expected failures."
	self unexpectedFailureCount + self unexpectedErrorCount + self unexpectedPassCount > 0
		ifTrue: [ ^ 'failed' ].
	self expectedDefectCount > 0 ifTrue: [ ^ 'expected-failure' ].
	^ self expectedPassCount > 0 ifTrue: [ 'passed' ] ifFalse: [ 'skipped' ]
]
