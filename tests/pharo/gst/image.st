"Loads the Tonel text that stands for an image, then runs a script in chunk format.
It reads Tonel by its lines, so it shares no mistake with greenrot's parser."

Object subclass: Trait [
    | sources |

    sources [ ^ sources ifNil: [ sources := Dictionary new ] ]

    postCopy [ sources := self sources copy ]

    + other [ | sum | sum := self copy. sum sources addAll: other sources. ^ sum ]

    - selectors [ | rest | rest := self copy. selectors do: [ :each | rest sources removeKey: each ]. ^ rest ]

    @ aliases [
        | more |
        more := self copy.
        aliases do: [ :each |
            | source |
            source := sources at: each value.
            more sources at: each key put: each key asString, (source allButFirst: each value size) ].
        ^ more
    ]
]

Object subclass: Workspace [ ]

Object subclass: Image [
    | definitions methods |

    evaluate: code [ Workspace compile: 'doIt [ ', code, ' ]'. ^ Workspace new doIt ]

    load: text [
        | lines |
        definitions := Dictionary new.
        methods := OrderedCollection new.
        lines := ReadStream on: ((text copyWithout: Character cr) subStrings: Character lf) asArray.
        [ lines atEnd ] whileFalse: [ self read: lines next rest: lines ].
        definitions keys do: [ :name | self define: name ].
        methods do: [ :each | (Smalltalk at: each first) class == Trait ifTrue: [ self addToTrait: each ] ].
        definitions keys do: [ :name | self composeTrait: name ].
        definitions keys do: [ :name | self composeClass: name ].
        methods do: [ :each | (Smalltalk at: each first) isBehavior ifTrue: [ self addToClass: each ] ]
    ]

    read: line rest: lines [
        | header method |
        (#('Class {' 'Trait {') includes: line) ifTrue: [
            header := self upTo: '}' in: lines.
            ^ definitions at: (self field: 'name' of: header) asSymbol put: header ].
        (line =~ '^(\w+)( class)? >> ([^[]*) \[') ifMatched: [ :match |
            method := (match at: 3), (line allButFirst: match to), (self upTo: ']' in: lines).
            methods add: { (match at: 1) asSymbol. (match at: 2) notNil. method } ]
    ]

    upTo: last in: lines [
        | text line |
        text := ''.
        [ (line := lines next) = last ] whileFalse: [ text := text, (String with: Character cr), line ].
        ^ text
    ]

    field: key of: header [
        ^ (header =~ ('#', key, ' : (#?''([^'']*)''|#(\w+)|\[([^]]*)\])'))
            ifMatched: [ :match | (match at: 2) ifNil: [ (match at: 3) ifNil: [ match at: 4 ] ] ]
            ifNotMatched: [ nil ]
    ]

    define: name [
        | header parent |
        header := definitions at: name ifAbsent: [ ^ Smalltalk at: name ].
        Smalltalk at: name ifPresent: [ :defined | ^ defined ].
        parent := (self field: 'superclass' of: header) ifNil: [ ^ Smalltalk at: name put: Trait new ].
        ^ (self define: parent asSymbol)
            subclass: name
            instanceVariableNames: (((self field: 'instVars' of: header) ifNil: [ '' ])
                copyReplacingAllRegex: '\W+' with: ' ')
            classVariableNames: ''
            poolDictionaries: ''
            category: 'Project'
    ]

    traitsOf: name [
        ^ (self field: 'traits' of: (definitions at: name))
            ifNil: [ Dictionary new ]
            ifNotNil: [ :code | (self evaluate: '^ ', code) sources ]
    ]

    addToTrait: method [
        | selector |
        selector := (Workspace compiler compile: method last) selector.
        (Smalltalk at: method first) sources at: selector put: method last
    ]

    composeTrait: name [
        (Smalltalk at: name) isBehavior ifTrue: [ ^ self ].
        (self traitsOf: name) keysAndValuesDo: [ :selector :source |
            (Smalltalk at: name) sources at: selector ifAbsentPut: [ source ] ]
    ]

    composeClass: name [
        (Smalltalk at: name) isBehavior ifFalse: [ ^ self ].
        (self traitsOf: name) do: [ :source | TraitMethods add: (self addToClass: { name. false. source }) ]
    ]

    addToClass: method [
        | class compiled |
        class := Smalltalk at: method first.
        (method at: 2) ifTrue: [ class := class class ].
        compiled := class compiler compile: method last.
        class addSelectorSilently: compiled selector withMethod: compiled.
        ^ compiled
    ]

    runScript: text [
        | in chunk |
        in := ReadStream on: text.
        [ in atEnd ] whileFalse: [
            chunk := in upTo: $!.
            [ in atEnd not and: [ in peekFor: $! ] ] whileTrue: [ chunk := chunk, '!', (in upTo: $!) ].
            self evaluate: chunk ]
    ]
]

Eval [
    | contents |
    contents := Smalltalk arguments collect: [ :path | (File name: path) contents ].
    [ Image new load: contents first; runScript: contents last ]
        on: Error
        do: [ :error | FileStream stderr nextPutAll: error messageText; nl; flush. Smalltalk exit: 70 ]
]
