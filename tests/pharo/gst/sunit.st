"What Pharo's SUnit has, and that of GNU Smalltalk lacks."

Exception subclass: TestSkipped [
    sunitAnnounce: aTest toResult: aResult [ ]
]

TestFailure extend [
    sunitAnnounce: aTest toResult: aResult [ aResult addFailure: aTest ]
]

Error extend [
    sunitAnnounce: aTest toResult: aResult [ aResult addError: aTest ]
]

TestResult extend [
    TestResult class >> skip [ ^ TestSkipped ]

    addError: aTest [ errors add: aTest ]

    addFailure: aTest [ failures add: aTest ]

    runCase: aTest [
        [ aTest runCase. passed add: aTest ]
            on: TestFailure, TestSkipped, Error
            do: [ :exception | exception sunitAnnounce: aTest toResult: self. exception return: nil ]
    ]
]

TestSuite extend [
    tearDown [ self resources do: [ :each | each reset ] ]
]

TestCase extend [
    isLogging [ ^ false ]

    shouldPass [
        ^ ((self class lookupSelector: self selector) sourceCode includesSubstring: '<expectedFailure>') not
    ]

    assert: actual equals: expected [
        self
            assert: actual = expected
            description: 'Got ', actual printString, ' instead of ', expected printString, '.'
    ]

    deny: actual equals: expected [ self deny: actual = expected ]

    assertEmpty: aCollection [ self assert: aCollection isEmpty ]

    should: aBlock raise: aClass withExceptionDo: checks [
        self assert: ([ aBlock value. false ] on: aClass do: [ :it | checks value: it. it return: true ])
    ]

    fail [ self assert: false ]

    fail: aString [ self assert: false description: aString ]

    skip [ TestSkipped new signal ]

    skip: aString [ TestSkipped new signal: aString ]
]

Object subclass: ParametrizedTestMatrix [
    | selector options |

    forSelector: aSymbol addOptions: values [ selector := aSymbol. options := values ]

    settings [ ^ options collect: [ :each | selector -> each ] ]
]

TestCase subclass: ParametrizedTestCase [
    | setting |

    ParametrizedTestCase class >> isAbstract [ ^ self == ParametrizedTestCase ]

    ParametrizedTestCase class >> buildSuite [
        | suite |
        suite := TestSuite new.
        self testParameters settings do: [ :each |
            self buildSuiteFromSelectors tests do: [ :test | suite addTest: (test setting: each) ] ].
        ^ suite
    ]

    setting: anAssociation [ setting := anAssociation ]

    setUp [ self perform: (setting key, ':') asSymbol with: setting value ]
]
