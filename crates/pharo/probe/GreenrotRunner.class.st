"
Runs the tests, traces each, and ends the image without saving it.
"
Class {
	#name : #GreenrotRunner,
	#superclass : #Object,
	#instVars : [
		'trace',
		'bodies',
		'paths',
		'leftOut',
		'seen',
		'outcomes',
		'status'
	],
	#category : #Greenrot
}

{ #category : #running }
GreenrotRunner >> run: packages without: testIds bodies: hintsByMethod paths: pathsByClass trace: aTrace [
	trace := aTrace.
	bodies := hintsByMethod.
	paths := pathsByClass.
	leftOut := testIds asSet.
	leftOut isEmpty ifFalse: [ trace write: 'partial' with: #() ].
	seen := IdentitySet new.
	outcomes := Bag new.
	status := 1.
	"In a process of their own, tests do not meet the exception handlers of the script reader."
	[ [ self withAnAuthorDo: [ self runPackages: packages ] ] ensure: [ Smalltalk exit: status ] ] fork.
	Semaphore new wait
]

{ #category : #running }
GreenrotRunner >> withAnAuthorDo: aBlock [
	"Before Pharo 13, compiling a method asks for the author's name."
	| author |
	author := Smalltalk globals at: #Author ifAbsent: [ nil ].
	(author respondsTo: #useAuthor:during:) ifFalse: [ ^ aBlock value ].
	author uniqueInstance ifUnknownAuthorUse: 'greenrot' during: aBlock
]

{ #category : #running }
GreenrotRunner >> runPackages: packages [
	| counts |
	packages do: [ :classes | self runClasses: classes ].
	self traceHitsOfNoTest.
	counts := #('passed' 'failed' 'skipped' 'expected-failure') collect: [ :each |
		(outcomes occurrencesOf: each) printString , ' ' , each ].
	self say: 'SUnit: ' , (counts inject: '' into: [ :line :each |
		line isEmpty ifTrue: [ each ] ifFalse: [ line , ', ' , each ] ]).
	(outcomes includes: 'failed') ifFalse: [ status := 0 ]
]

{ #category : #running }
GreenrotRunner >> runClasses: classes [
	| suite |
	suite := TestSuite new.
	classes do: [ :class |
		((class inheritsFrom: TestCase) and: [ (seen includes: class) not ]) ifTrue: [
			seen add: class.
			"The suite of an abstract class is that of its subclasses, which would run twice."
			self try: [ class isAbstract ifFalse: [ self add: class buildSuite to: suite ] ] for: class name ] ].
	"A test whose resource is not available fails by itself."
	suite resources do: [ :each |
		[ each isAvailable ] on: Error , TestFailure , TestResult skip do: [ :error | error return: nil ] ].
	suite tests do: [ :test | self runTest: test ].
	self try: [ suite tearDown ] for: 'a TestResource'
]

{ #category : #running }
GreenrotRunner >> add: test to: suite [
	(test isKindOf: TestSuite) ifTrue: [ ^ test tests do: [ :each | self add: each to: suite ] ].
	(leftOut includes: (self idOf: test)) ifFalse: [ suite addTest: test ]
]

{ #category : #running }
GreenrotRunner >> runTest: test [
	| case result outcome |
	case := 'case' -> ('pharo-' , outcomes size printString).
	self traceHitsOfNoTest.
	GreenrotProbe takeFailures.
	trace write: 'start' with: { case. 'test' -> (self idOf: test) } , (self bodyOf: test).
	result := GreenrotResult new.
	[ test run: result ] on: Halt do: [ :halt | result blame: halt; addError: test ].
	outcome := outcomes add: result outcome.
	GreenrotProbe takeFailures do: [ :fields | trace write: 'failure' with: { case } , fields ].
	trace write: 'end' with: {
		case.
		'outcome' -> outcome.
		'message' -> result reason.
		'hits' -> GreenrotProbe takeHits }.
	outcome = 'failed' ifTrue: [ self say: 'FAILED ' , (self idOf: test) , ': ' , result reason ]
]

{ #category : #private }
GreenrotRunner >> bodyOf: test [
	"Only the very method that was installed is watched: a test may have replaced it since."
	| selector owner |
	selector := test selector asSymbol.
	bodies at: (test class lookupSelector: selector) ifPresent: [ :hint |
		^ { 'body' -> (OrderedCollection with: hint) } ].
	owner := test class whichClassIncludesSelector: selector.
	"Any other test comes from a class or a trait outside the project."
	((paths includesKey: owner) and: [ owner includesLocalSelector: selector ]) ifFalse: [ ^ #() ].
	^ {
		'body' -> (OrderedCollection with: { 'path' -> (paths at: owner) }).
		'unwatched' -> 'the method that ran is not in the file'.
		'help' -> 'commit it from the image, or load the package again' }
]

{ #category : #private }
GreenrotRunner >> idOf: test [
	^ test class printString , '>>#' , test selector
]

{ #category : #private }
GreenrotRunner >> traceHitsOfNoTest [
	| hits |
	hits := GreenrotProbe takeHits.
	hits isEmpty ifFalse: [ trace write: 'hits' with: { 'hits' -> hits } ]
]

{ #category : #private }
GreenrotRunner >> try: aBlock for: name [
	aBlock on: Error , TestFailure do: [ :error |
		| cause |
		cause := 'it raised outside any test: ' , (GreenrotProbe shorten: [ error messageText ]).
		outcomes add: 'failed'.
		trace write: 'partial' with: #().
		trace write: 'unobserved' with: { 'subject' -> name. 'cause' -> cause }.
		self say: 'FAILED ' , name , ': ' , cause ]
]

{ #category : #private }
GreenrotRunner >> say: aString [
	| line |
	line := aString collect: [ :each |
		(each asInteger < 32 or: [ each asInteger > 16rD7FF ]) ifTrue: [ Character space ] ifFalse: [ each ] ].
	Stdio stdout nextPutAll: (line copyWith: Character lf) utf8Encoded; flush
]
