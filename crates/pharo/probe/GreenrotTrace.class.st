"
Writes trace records, one JSON object a line. docs/trace-format.md describes them.
"
Class {
	#name : #GreenrotTrace,
	#superclass : #Object,
	#instVars : [
		'file'
	],
	#category : #Greenrot
}

{ #category : #writing }
GreenrotTrace >> open: aPath [
	file := (File named: aPath) writeStream.
	self write: 'process' with: { 'format' -> 1 }
]

{ #category : #writing }
GreenrotTrace >> write: type with: fields [
	| line |
	line := WriteStream on: String new.
	self printObject: { 'type' -> type } , fields on: line.
	line nextPut: Character lf.
	file nextPutAll: line contents utf8Encoded; flush
]

{ #category : #json }
GreenrotTrace >> print: value on: stream [
	"An Array holds the fields of an object, and an OrderedCollection is a list."
	value isString ifTrue: [ ^ self printText: value on: stream ].
	value isArray ifTrue: [ ^ self printObject: value on: stream ].
	(value isKindOf: OrderedCollection) ifFalse: [ ^ value printOn: stream ].
	stream nextPut: $[.
	value do: [ :each | self print: each on: stream ] separatedBy: [ stream nextPut: $, ].
	stream nextPut: $]
]

{ #category : #json }
GreenrotTrace >> printObject: fields on: stream [
	stream nextPut: ${.
	fields
		do: [ :field |
			self printText: field key on: stream.
			stream nextPut: $:.
			self print: field value on: stream ]
		separatedBy: [ stream nextPut: $, ].
	stream nextPut: $}
]

{ #category : #json }
GreenrotTrace >> printText: aString on: stream [
	stream nextPut: $".
	aString do: [ :each | self printCharacter: each on: stream ].
	stream nextPut: $"
]

{ #category : #json }
GreenrotTrace >> printCharacter: aCharacter on: stream [
	| code |
	code := aCharacter asInteger.
	(code = 10 or: [ code = 13 ]) ifTrue: [ ^ stream nextPutAll: '\n' ].
	code < 32 ifTrue: [
		^ stream nextPutAll: '\u00'; print: code // 16; nextPut: ('0123456789abcdef' at: code \\ 16 + 1) ].
	"UTF-8 has no form for these."
	((code between: 16rD800 and: 16rDFFF) or: [ code > 16r10FFFF ]) ifTrue: [ ^ stream nextPut: $? ].
	('"\' includes: aCharacter) ifTrue: [ stream nextPut: $\ ].
	stream nextPut: aCharacter
]
