Class {
	#name : 'Checker',
	#superclass : 'Object',
	#category : 'Idioms-Tests',
	#package : 'Idioms-Tests'
}

{ #category : 'helpers' }
Checker >> check: items for: aTestCase [
	items do: [ :each | aTestCase assert: each ] "expect: fully-rotten empty-loop error"
]
