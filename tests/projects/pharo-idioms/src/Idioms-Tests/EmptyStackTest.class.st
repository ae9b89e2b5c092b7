Class {
	#name : 'EmptyStackTest',
	#superclass : 'AbstractStackTest',
	#category : 'Idioms-Tests',
	#package : 'Idioms-Tests'
}

{ #category : 'helpers' }
EmptyStackTest >> newItems [
	^ #()
]

{ #category : 'helpers' }
EmptyStackTest >> checkOrder [
	self assertEmpty: items
]

{ #category : 'tests' }
EmptyStackTest >> testSuperIsNeverSent [
	items do: [ :each | super checkSize ] "expect: fully-rotten empty-loop error"
]

{ #category : 'tests' }
EmptyStackTest >> testExtensionIsNeverSent [
	items do: [ :each | self assertPositive: each ] "expect: fully-rotten empty-loop error"
]
