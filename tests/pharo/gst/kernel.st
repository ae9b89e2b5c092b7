"The parts of Pharo's kernel that the driver and the sample tests use, and GNU Smalltalk lacks."

Smalltalk at: #MethodSources put: IdentityDictionary new.

Object subclass: Compiler [
    | target |

    target: aClass [ target := aClass ]

    options: anArray [ ]

    compile: source [
        "GNU Smalltalk installs whatever it compiles, so the old method is put back."
        | pattern selector old body method |
        pattern := (source =~ '(\w+: \w+ ?)+|\w+') match.
        selector := (pattern copyReplacingAllRegex: ': \w+ ?' with: ':') asSymbol.
        old := target compiledMethodAt: selector ifAbsent: [ nil ].
        body := (source allButFirst: pattern size) copyReplaceAll: '<expectedFailure>' with: ''.
        method := target compile: pattern, ' [ ', body, ' ]'.
        method isNil ifTrue: [ ^ self error: 'syntax error' ].
        old isNil
            ifTrue: [ target methodDictionary removeKey: selector ]
            ifFalse: [ target methodDictionary at: selector put: old ].
        MethodSources at: method put: source.
        ^ method
    ]
]

Object subclass: AnonymousInstaller [
    | parent names |

    superclass: aClass [ parent := aClass ]

    slots: symbols [ names := symbols ]

    make: aBlock [
        aBlock value: self.
        ^ parent
            subclass: ('Anonymous', Smalltalk size printString) asSymbol
            instanceVariableNames: (names inject: '' into: [ :all :each | all, ' ', each ])
            classVariableNames: ''
            poolDictionaries: ''
            category: 'Anonymous'
    ]
]

Object subclass: InstanceVariableSlot [ InstanceVariableSlot class >> named: aSymbol [ ^ aSymbol ] ]

Object subclass: Deprecation [ Deprecation class >> activateTransformations: aBoolean [ ] ]

Object subclass: Stdio [ Stdio class >> stdout [ ^ FileStream stdout ] ]

SystemDictionary extend [
    globals [ ^ self ]

    anonymousClassInstaller [ ^ AnonymousInstaller new ]

    exit: status [ ObjectMemory quit: status ]
]

"Exception - TestFailure"
Object subclass: ExceptionExclusion [
    | included excluded |

    of: aClass without: another [ included := aClass. excluded := another ]

    handles: anException [ ^ (self goodness: anException class) >= 0 ]

    goodness: aClass [ ^ (excluded goodness: aClass) >= 0 ifTrue: [ -1 ] ifFalse: [ included goodness: aClass ] ]
]

Exception class extend [ - aClass [ ^ ExceptionExclusion new of: self without: aClass ] ]

File class extend [ named: aPath [ ^ self name: aPath ] ]

ContextPart extend [ sender [ ^ self parentContext ] ]

CompiledMethod extend [ sourceCode [ ^ MethodSources at: self ifAbsent: [ nil ] ] ]

Smalltalk at: #TraitMethods put: IdentitySet new.

Behavior extend [
    includesLocalSelector: selector [ ^ (TraitMethods includes: (self compiledMethodAt: selector)) not ]

    compiler [ ^ Compiler new target: self ]

    addSelectorSilently: selector withMethod: method [ self methodDictionary at: selector put: method ]
]

Object extend [
    explicitRequirement [ ^ self subclassResponsibility ]

    ifEmpty: aBlock [ ^ self isEmpty ifTrue: [ aBlock value ] ifFalse: [ self ] ]

    ifNotEmpty: aBlock [ ^ self isEmpty ifTrue: [ self ] ifFalse: [ aBlock cull: self ] ]
]

BlockClosure extend [
    value: a value: b value: c value: d [ ^ self valueWithArguments: { a. b. c. d } ]

    valueWithExit [ ^ self value: [ ^ nil ] ]
]

CharacterArray extend [
    utf8Encoded [ ^ self ]

    includesSubstring: aString [ ^ (self indexOfSubCollection: aString) > 0 ]

    matchesRegex: pattern [ ^ self matchRegex: pattern ]
]
