Class {
	#name : 'AbstractStackTest',
	#superclass : 'TestCase',
	#instVars : [
		'items'
	],
	#category : 'Idioms-Tests',
	#package : 'Idioms-Tests'
}

{ #category : 'helpers' }
AbstractStackTest class >> isAbstract [
	^ self == AbstractStackTest
]

{ #category : 'helpers' }
AbstractStackTest >> setUp [
	items := self newItems.
	items isNil ifTrue: [ self assert: items notNil ] "expect: context-dependent branch-not-taken warning"
]

{ #category : 'helpers' }
AbstractStackTest >> newItems [
	^ self subclassResponsibility
]

{ #category : 'helpers' }
AbstractStackTest >> checkOrder [
	^ self subclassResponsibility
]

{ #category : 'helpers' }
AbstractStackTest >> checkSize [
	self assert: items size < 3
]

{ #category : 'tests' }
AbstractStackTest >> testInherited [
	self checkSize.
	items do: [ :each | self checkOrder ] "expect: fully-rotten empty-loop note"
]
