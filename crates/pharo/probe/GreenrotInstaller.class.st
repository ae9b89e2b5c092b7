"
Compares the image with the project's files, and swaps in the instrumented methods, in memory.
"
Class {
	#name : #GreenrotInstaller,
	#superclass : #Object,
	#instVars : [
		'trace',
		'patterns',
		'packages',
		'absentClasses',
		'bodies',
		'paths',
		'file',
		'fileIsSelected'
	],
	#category : #Greenrot
}

{ #category : #plan }
GreenrotInstaller >> traceTo: aPath points: count packagePatterns: strings [
	trace := GreenrotTrace new open: aPath.
	Smalltalk globals at: #GreenrotProbe put: (GreenrotRecorder new points: count).
	patterns := strings.
	packages := OrderedCollection new.
	absentClasses := Set new.
	bodies := IdentityDictionary new.
	paths := IdentityDictionary new.
	"Or Pharo would rewrite, and so replace, a method that sends a deprecated message."
	Deprecation activateTransformations: false
]

{ #category : #plan }
GreenrotInstaller >> package: name classes: classNames paths: classPaths [
	| present |
	(self selects: name) ifFalse: [ ^ self ].
	present := classNames collect: [ :each | self classNamed: each ].
	present with: classPaths do: [ :class :path | class ifNotNil: [ paths at: class put: path ] ].
	present := present reject: [ :each | each isNil ].
	packages add: present.
	present isEmpty ifFalse: [ ^ self ].
	absentClasses addAll: classNames.
	trace write: 'unobserved' with: {
		'subject' -> name.
		'cause' -> 'the image lacks this package'.
		'path' -> classPaths first.
		'help' -> 'load it, name the packages to run after `test`, or `exclude` its folder' }
]

{ #category : #plan }
GreenrotInstaller >> file: path package: packageName problem: cause [
	(self selects: packageName) ifTrue: [
		trace write: 'unobserved' with: { 'subject' -> path. 'cause' -> cause. 'path' -> path } ]
]

{ #category : #plan }
GreenrotInstaller >> file: path hash: hash base: base package: packageName [
	file := { 'path' -> path. 'hash' -> hash. 'base' -> base }.
	fileIsSelected := self selects: packageName.
	trace write: 'file' with: file
]

{ #category : #plan }
GreenrotInstaller >> method: index points: range in: homes was: oldBodies now: newBody [
	"Each home is a class, whether its class side is meant, a selector and a message pattern.
	An old body of nil lets the image lack the method. Without a new body, it is only compared."
	| installed |
	installed := homes select: [ :home | self method: index at: home was: oldBodies now: newBody ].
	installed isEmpty ifTrue: [ self unwatch: range ]
]

{ #category : #plan }
GreenrotInstaller >> leave: name because: cause [
	fileIsSelected ifTrue: [ self report: name because: cause ]
]

{ #category : #plan }
GreenrotInstaller >> runWithout: testIds [
	GreenrotRunner new run: packages without: testIds bodies: bodies paths: paths trace: trace
]

{ #category : #installing }
GreenrotInstaller >> method: index at: home was: oldBodies now: newBody [
	| class name method source |
	class := self classNamed: home first.
	class ifNil: [
		(fileIsSelected and: [ (absentClasses includes: home first) not ]) ifTrue: [
			absentClasses add: home first.
			self lacks: home first because: 'the image lacks this class' ].
		^ false ].
	(home at: 2) ifTrue: [ class := class class ].
	name := class printString , '>>#' , (home at: 3).
	method := class compiledMethodAt: (home at: 3) asSymbol ifAbsent: [ nil ].
	method ifNotNil: [
		"A hint without an index says where the method is written, and that nothing watches it."
		(bodies at: method ifAbsentPut: [ { file first } ]) size > 1 ifTrue: [ ^ false ] ].
	source := method ifNil: [ String new ] ifNotNil: [ method sourceCode ].
	(oldBodies anySatisfy: [ :body |
		body ifNil: [ method isNil ] ifNotNil: [ self is: source like: home last , body ] ]) ifFalse: [
		fileIsSelected ifTrue: [
			self lacks: name because: (method
				ifNil: [ 'the image lacks this method' ]
				ifNotNil: [ 'the image''s version of this method differs from the file' ]) ].
		^ false ].
	newBody ifNil: [ ^ false ].
	method := [ self compile: (self withLineEndsOf: source in: home last , newBody) in: class ]
		on: Error
		do: [ :error |
			self report: name because: 'Pharo could not compile the method with probes in it: '
				, (GreenrotProbe shorten: [ error messageText ]).
			^ false ].
	class addSelectorSilently: method selector withMethod: method.
	bodies at: method put: { file first. 'index' -> index }.
	^ true
]

{ #category : #installing }
GreenrotInstaller >> compile: source in: class [
	| compiler |
	compiler := class compiler.
	"From Pharo 12 on, an undeclared variable is an error, though a loaded package may have one.
	Before that, a method keeps its source only if asked to, and a block needs it to print itself."
	(compiler respondsTo: #permitUndeclared:)
		ifTrue: [ compiler permitUndeclared: true ]
		ifFalse: [ compiler options: #(#+ #optionEmbeddSources) ].
	^ [ compiler compile: source ]
		on: (Smalltalk globals at: #SyntaxErrorNotification ifAbsent: [ Error ])
		do: [ :error | self error: error messageText ]
]

{ #category : #installing }
GreenrotInstaller >> withLineEndsOf: original in: source [
	"They are a part of the value of a string literal that spans lines."
	| cr lf |
	cr := String with: Character cr.
	lf := String with: Character lf.
	(original includes: Character lf) ifFalse: [ ^ source copyReplaceAll: lf with: cr ].
	(original includes: Character cr) ifFalse: [ ^ source ].
	^ source copyReplaceAll: lf with: ((original includesSubstring: cr , lf) ifTrue: [ cr , lf ] ifFalse: [ cr ])
]

{ #category : #comparing }
GreenrotInstaller >> is: source like: other [
	^ source isString and: [ (self codeOf: source) = (self codeOf: other) ]
]

{ #category : #comparing }
GreenrotInstaller >> codeOf: source [
	"The source with LF line ends, and one space for each run of comments and white space."
	| in out gap |
	in := ReadStream on: (self withLineFeeds: source).
	out := WriteStream on: String new.
	gap := false.
	[ in atEnd ] whileFalse: [
		| next |
		next := in next.
		next = $" ifTrue: [ in upTo: $" ].
		(next = $" or: [ next isSeparator ])
			ifTrue: [ gap := true ]
			ifFalse: [
				gap ifTrue: [ out space ].
				gap := false.
				out nextPut: next.
				next = $' ifTrue: [ out nextPutAll: (in upTo: $'); nextPut: $' ].
				(next = $$ and: [ in atEnd not ]) ifTrue: [ out nextPut: in next ] ] ].
	^ out contents
]

{ #category : #comparing }
GreenrotInstaller >> withLineFeeds: source [
	| cr lf |
	cr := String with: Character cr.
	lf := String with: Character lf.
	^ (source copyReplaceAll: cr , lf with: lf) copyReplaceAll: cr with: lf
]

{ #category : #private }
GreenrotInstaller >> classNamed: name [
	| class |
	class := Smalltalk globals at: name asSymbol ifAbsent: [ nil ].
	^ class isBehavior ifTrue: [ class ] ifFalse: [ nil ]
]

{ #category : #private }
GreenrotInstaller >> selects: packageName [
	"As Pharo's own test command does: a pattern is a regular expression, or else a glob."
	^ patterns isEmpty or: [
		patterns anySatisfy: [ :pattern |
			[ packageName matchesRegex: pattern ]
				on: Error
				do: [ :error | error return: (pattern match: packageName) ] ] ]
]

{ #category : #reporting }
GreenrotInstaller >> lacks: name because: cause [
	trace write: 'unobserved' with: {
		'subject' -> name.
		'cause' -> cause.
		file first.
		'help' -> 'load the packages into the image again, as they are on disk' }
]

{ #category : #reporting }
GreenrotInstaller >> report: name because: cause [
	trace write: 'unobserved' with: { 'subject' -> name. 'cause' -> cause. file first }
]

{ #category : #reporting }
GreenrotInstaller >> unwatch: range [
	range first = range last ifTrue: [ ^ self ].
	trace write: 'file' with: file , { 'unwatched' -> (range first to: range last - 1) asOrderedCollection }
]
