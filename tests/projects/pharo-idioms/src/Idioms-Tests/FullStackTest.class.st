Class {
	#name : 'FullStackTest',
	#superclass : 'AbstractStackTest',
	#category : 'Idioms-Tests',
	#package : 'Idioms-Tests'
}

{ #category : 'helpers' }
FullStackTest >> newItems [
	^ #(1 2)
]

{ #category : 'helpers' }
FullStackTest >> checkOrder [
	self assert: items first < items last
]

{ #category : 'helpers' }
FullStackTest >> checkSize [
	super checkSize.
	self deny: items isEmpty
]
