Extension { #name : 'TestCase' }

{ #category : '*Idioms-Tests' }
TestCase >> assertPositive: aNumber [
	self assert: aNumber > 0
]
